import type { ReactNode } from "react";

interface Props {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  /** Takes the whole window, for views that set things side by side. */
  wide?: boolean;
  children: ReactNode;
}

export function Page({ title, subtitle, actions, wide = false, children }: Props): ReactNode {
  return (
    <div className={wide ? "page wide" : "page"}>
      <title>{`${title} · groundseal`}</title>
      <header>
        <div>
          <h1>{title}</h1>
          {subtitle && <div className="row faint">{subtitle}</div>}
        </div>
        <div className="row push">{actions}</div>
      </header>
      {children}
    </div>
  );
}
