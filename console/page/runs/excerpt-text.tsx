import type { ReactNode } from "react";
import { count } from "../../../core/results/charts.ts";
import type { Excerpt } from "../../../schemas/console/runs.ts";
import { PlainText } from "../components/index.ts";

interface Props {
  excerpt: Excerpt;
  code?: boolean;
  limit?: number;
}

export function ExcerptText({ excerpt: { text, omitted }, ...rest }: Props): ReactNode {
  return (
    <>
      <PlainText text={text.trimEnd()} {...rest} />
      {omitted > 0 && (
        <small className="faint">
          Its last {count(omitted)} characters are left out. <code>groundseal export</code> has it
          all.
        </small>
      )}
    </>
  );
}
