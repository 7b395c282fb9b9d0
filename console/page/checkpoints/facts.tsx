import { Fragment, type ReactNode } from "react";

/** Each row is a label and its value. One with no value is left out. */
export function Facts({ rows }: { rows: ReactNode[][] }): ReactNode {
  return (
    <dl className="facts">
      {rows
        .filter(([, value]) => Boolean(value))
        .map(([label, value], at) => (
          <Fragment key={at}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
