import type { ReactNode } from "react";

interface Props {
  title: string;
  note?: ReactNode;
  children: ReactNode;
}

export function Section({ title, note, children }: Props): ReactNode {
  return (
    <section className="dispute-section">
      <header className="row">
        <h3>{title}</h3>
        <small className="faint push">{note}</small>
      </header>
      {children}
    </section>
  );
}
