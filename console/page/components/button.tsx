import type { ComponentProps, ReactNode } from "react";

interface Props extends ComponentProps<"button"> {
  kind?: "plain" | "primary" | "danger" | "quiet";
  busy?: boolean;
}

/** A link looks the same with `className="button"`. */
export function Button({
  kind = "plain",
  busy = false,
  disabled,
  children,
  ...rest
}: Props): ReactNode {
  return (
    <button type="button" className={`button ${kind}`} disabled={busy || disabled} {...rest}>
      {busy && <span className="spinner" />}
      {children}
    </button>
  );
}

export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return <kbd className="kbd">{children}</kbd>;
}
