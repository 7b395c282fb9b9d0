import type { ReactNode } from "react";
import { heatCell } from "../../../core/results/charts.ts";
import { visible } from "../components/index.ts";

const MOST_LEVEL_HEADINGS = 7;

export function ShadedHead({
  corner,
  variants,
}: {
  corner: string;
  variants: string[];
}): ReactNode {
  const lean = variants.length > MOST_LEVEL_HEADINGS ? "upright" : undefined;
  return (
    <thead>
      <tr>
        <th scope="col">{corner}</th>
        {variants.map((name) => (
          <th key={name} scope="col" title={name}>
            <span className={lean}>{visible(name)}</span>
          </th>
        ))}
      </tr>
    </thead>
  );
}

interface Props {
  rate: number | null;
  href?: string;
  title?: string;
}

export function ShadedCell({ rate, href, title }: Props): ReactNode {
  if (rate === null) return <td className="faint">–</td>;
  const { percent, shade } = heatCell(rate);
  return (
    <td className={`shade-${shade}`}>
      {href ? (
        <a href={href} title={title}>
          {percent}
        </a>
      ) : (
        percent
      )}
    </td>
  );
}
