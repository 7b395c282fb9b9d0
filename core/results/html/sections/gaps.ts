import type { Gap } from "../../../../schemas/gap.ts";
import { plural } from "../../../base/system/text.ts";
import { GAP_ADVICE } from "../../scores/cautions.ts";
import { discreet, type PageContent } from "../content.ts";
import { html, type Content } from "../markup.ts";
import { firstFew, label, section } from "../parts.ts";

const MOST_SHOWN = 10;

export function gaps(content: PageContent): Content {
  const { report, isPublic } = content;
  if (!report.gaps?.length) return undefined;
  const line = ({ tool, environment, calls, runs, examples: [first] }: Gap): Content =>
    html`<b>${label(tool)}</b> in ${label(environment)}: ${plural(calls, "call")} in
      ${plural(runs, "run")}
      ${first && !isPublic && html`<small>${discreet(`${first.input} → ${first.reason}`, content)}</small>`}`;
  return section(
    "Gaps in the environment",
    GAP_ADVICE,
    firstFew(report.gaps.map(line), MOST_SHOWN),
  );
}
