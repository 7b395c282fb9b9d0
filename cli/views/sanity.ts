import { plural, shellWord } from "../../core/base/values.ts";
import type { SanityReport, Weakness } from "../../schemas/sanity.ts";
import { firstFew, indent, lines, oneLine, paragraphs } from "../layout.ts";

export function showSanity({ dataset, met, environments }: SanityReport, all = false): string {
  return paragraphs(
    ...environments.map(({ name, cases, weaknesses, repeats, notChecked = [] }) => {
      const rows = weaknesses.map(showWeakness);
      const found = rows.length > 0 ? plural(rows.length, "weakness", "weaknesses") : "no weakness";
      return lines(
        `${name}: ${found} in ${plural(cases, "case")}`,
        rows.length > 0 && indent((all ? rows : firstFew(rows)).join("\n")),
        repeats && indent(showRepeats(repeats, all)),
        ...notChecked.map(({ check, reason }) => indent(`Not checked (${check}): ${reason}`)),
      );
    }),
    met
      ? "The sanity gate is met."
      : `The sanity gate is not met. Correct the cases, then run \`groundseal start ${shellWord(dataset)}\`.`,
  );
}

function showRepeats(repeats: readonly string[][], all: boolean): string {
  const surplus = repeats.flat().length - repeats.length;
  const rows = repeats.map((ids) => oneLine(ids.join(" = "), 400));
  return lines(
    `Repeated tasks weigh more in a score: ${plural(surplus, "case")} with the task of an earlier one.`,
    indent((all ? rows : firstFew(rows)).join("\n")),
  );
}

function showWeakness({ check, case: caseId, reason }: Weakness): string {
  return oneLine(`${caseId ?? "all cases"} (${check}): ${reason}`, 400);
}
