import type { Basis } from "../../../schemas/comparison.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { PlacedCase, VerifiedDataset } from "../../dataset/cases.ts";
import { forEachGradedCase, type CaseReader } from "../../audit/memos.ts";
import type { GradingOptions } from "../../grading/grades.ts";
import type { VerifyOptions } from "../../dataset/integrity.ts";
import { readWrongTruths } from "../../dataset/sampling.ts";
import { withoutFileNames } from "../../dataset/wording.ts";
import { summariseJudge } from "../../grading/judges.ts";
import type { Workspace } from "../../base/workspace.ts";
import { caseResultOf, type CaseResult } from "./case-result.ts";
import { discreetPin } from "./discretion.ts";
import { heldBackOf, type HeldBackCases } from "./held-back.ts";
import { marksOf, openTallier, type CaseMarks, type Tally } from "./tally.ts";

export interface FurtherReader<More> extends Omit<CaseReader<More>, "use"> {
  use: (more: More, placed: PlacedCase, marks: CaseMarks) => void;
}

export type GatherOptions = Pick<VerifyOptions, "signers"> & Pick<GradingOptions, "onProgress">;

export interface Gathered extends HeldBackCases {
  basis: Basis;
  /** In the dataset's order. */
  cases: CaseResult[];
  tallies: Map<Hash, Tally>;
}

/**
 * Grades what code can, and keeps a few numbers of each case as it streams past, and none of its
 * runs. Whatever else needs the runs gets them as `reader`, so that they are read only once.
 */
export async function gather<More extends object>(
  workspace: Workspace,
  dataset: VerifiedDataset,
  { signers, onProgress }: GatherOptions,
  reader?: FurtherReader<More>,
): Promise<Gathered> {
  const { name, plan, snapshot } = dataset;
  const { hidden, unknownIds } = await heldBackOf(workspace, dataset);
  const cases: CaseResult[] = [];
  const tallier = openTallier();
  await forEachGradedCase(
    workspace,
    dataset,
    {
      ...reader,
      read: async (graded) => ({
        marks: marksOf(graded, plan.rounds),
        result: caseResultOf(graded, hidden.has(graded.placed.caseId)),
        more: await reader?.read(graded),
      }),
      use({ marks, result, more }, one) {
        tallier.add(marks);
        // An edit of another case can hold this one back.
        const isHeldBack = hidden.has(one.caseId);
        cases.push(result.isHeldBack === isHeldBack ? result : { ...result, isHeldBack });
        if (more) reader?.use(more, one, marks);
      },
    },
    { runsModules: true, onProgress },
  );
  const judge = await summariseJudge(workspace, dataset, signers);
  const { hash, departure } = snapshot;
  const pin = snapshot.pin ? discreetPin(snapshot.pin, hidden) : null;
  const provisional = pin === null || Boolean(judge?.doubts.length);
  const wrongTruths = await readWrongTruths(workspace, snapshot, dataset);
  const basis: Basis = { dataset: name, hash, provisional, pin, judge, wrongTruths };
  if (departure) basis.departure = hidden.size > 0 ? withoutFileNames(departure) : departure;
  return { basis, hidden, unknownIds, cases, tallies: tallier.close() };
}
