import type { ReactNode } from "react";

interface Props {
  title?: ReactNode;
  actions?: ReactNode;
  /** For a table or a list that reaches the card's edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, actions, flush = false, children }: Props): ReactNode {
  return (
    <section className="card">
      {title !== undefined && (
        <header>
          <h2>{title}</h2>
          <div className="row push">{actions}</div>
        </header>
      )}
      <div className={flush ? "card-flush" : "card-body"}>{children}</div>
    </section>
  );
}
