import type { Comparison } from "../../../schemas/comparison.ts";
import { openForGrading, type OpenOptions } from "../../grading/grades.ts";
import { GroundsealError } from "../../base/errors.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import { unknownIdsCautions } from "../scores/discretion.ts";
import { contrast, leadBetween } from "./contrast.ts";
import { measure, type MeasureOptions } from "./measure.ts";
import { openSides, changedParts } from "./sides.ts";

export interface CompareOptions extends OpenOptions, MeasureOptions {}

/** How `candidate` does against `baseline`, case by case. Each is `[D@vN:]NAME[@HASH]`. */
export async function compare(
  opened: Workspace,
  reference: string,
  baseline: string,
  candidate: string,
  options: CompareOptions = {},
): Promise<Comparison> {
  const workspace = readingOnce(opened);
  const { dataset, states } = await openSides(
    workspace,
    [baseline, candidate] as const,
    reference,
    (named) => openForGrading(workspace, named, options),
  );
  const { basis, unknownIds, outcomesOf } = await measure(workspace, dataset, states, options);
  const [before, after] = [outcomesOf(states[0]), outcomesOf(states[1])];
  const found = contrast(before, after);
  if (found.cases === 0 && !(before.side.unjudged ?? after.side.unjudged)) {
    throw new GroundsealError(
      "not-comparable",
      `no case of ${dataset.name} has a scored run by both ${baseline} and ${candidate}.`,
      `Make the missing runs with \`groundseal run ${dataset.name}\`, or import them.`,
    );
  }
  return {
    ...basis,
    baseline: before.side,
    candidate: after.side,
    changedParts: changedParts(...states),
    ...found,
    warnings: [...found.warnings, ...unknownIdsCautions(unknownIds)],
    lead: leadBetween(before, after, basis.wrongTruths),
  };
}
