import { isDeepStrictEqual } from "node:util";
import { Cause, type Basis, type Movement } from "../../../schemas/comparison.ts";
import { casesById, type PlacedCase } from "../../dataset/cases.ts";
import { GroundsealError } from "../../base/errors.ts";
import { openForGrading } from "../../grading/grades.ts";
import { parseReference } from "../../dataset/integrity.ts";
import { groupBy, sum, unique } from "../../base/values.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import { measure, type MeasureOptions } from "./measure.ts";
import { listCases } from "../scores/case-result.ts";
import { unjudgedCaution } from "../scores/figures.ts";
import { rateOf, type Outcomes } from "./outcomes.ts";
import { findState } from "./sides.ts";

export interface MovementOptions extends MeasureOptions {
  from: number;
  to: number;
  /** Refuse any hash but this one for the version `to`. */
  expect?: string;
}

interface ScoredVersion extends Outcomes {
  basis: Basis;
  hidden: ReadonlySet<string>;
  cases: ReadonlyMap<string, PlacedCase>;
  passRate: number;
}

/** How one state of a variant scores on two pinned versions, and what moved its score. */
export async function compareVersions(
  opened: Workspace,
  reference: string,
  variant: string,
  { from, to, expect, ...options }: MovementOptions,
): Promise<Movement> {
  const workspace = readingOnce(opened);
  const { dataset } = parseReference(reference);
  const before = await scoreVersion(workspace, `${dataset}@v${from}`, variant, options);
  const after = await scoreVersion(workspace, `${dataset}@v${to}`, variant, { ...options, expect });
  return {
    from: { ...before.basis, version: from, variant: before.side },
    to: { ...after.basis, version: to, variant: after.side },
    change: after.passRate - before.passRate,
    causes: causesOf(before, after),
  };
}

async function scoreVersion(
  workspace: Workspace,
  reference: string,
  variant: string,
  { expect, signers, onProgress }: Omit<MovementOptions, "from" | "to">,
): Promise<ScoredVersion> {
  const dataset = await openForGrading(workspace, reference, { expect, signers });
  const state = await findState(workspace, dataset, variant);
  const { basis, hidden, outcomesOf } = await measure(workspace, dataset, [state], {
    signers,
    onProgress,
  });
  const { side, byCase } = outcomesOf(state);
  const unjudged = unjudgedCaution(side);
  if (unjudged) {
    const hint = `\`groundseal grade ${reference}\` asks for the verdicts that can still be had.`;
    throw new GroundsealError("not-comparable", `on ${reference}, ${unjudged}`, hint);
  }
  if (side.passRate === null) {
    throw new GroundsealError(
      "not-comparable",
      `${variant} has no scored run on ${reference}.`,
      `Make its runs with \`groundseal run ${reference}\`, or name an earlier state as NAME@HASH.`,
    );
  }
  const cases = casesById(dataset);
  return { basis, hidden, cases, side, byCase, passRate: side.passRate };
}

/**
 * Where a version has no score for a case, the old pass rate stands in. So adding or dropping an
 * average case moves nothing, and the causes add up to the whole change.
 */
function causesOf(before: ScoredVersion, after: ScoredVersion): Movement["causes"] {
  const moves = unique([...after.cases.keys(), ...before.cases.keys()]).map((id) => {
    const [was, is] = [before, after]
      .map(({ byCase }) => byCase.get(id))
      .map((score) => score && rateOf(score));
    return {
      case: id,
      isHeldBack: [before, after].some(({ hidden }) => hidden.has(id)),
      cause: causeOf(before.cases.get(id), after.cases.get(id), was, is),
      change: ((is ?? before.passRate) - (was ?? before.passRate)) / after.byCase.size,
    };
  });
  const byCause = groupBy(moves, ({ cause }) => cause);
  return Cause.options.flatMap((cause) => {
    const own = byCause.get(cause);
    return own
      ? { cause, cases: listCases(own), change: sum(own.map(({ change }) => change)) }
      : [];
  });
}

function causeOf(
  before: PlacedCase | undefined,
  after: PlacedCase | undefined,
  oldRate: number | undefined,
  newRate: number | undefined,
): Cause | undefined {
  if (!before) return "added";
  if (!after) return "dropped";
  if ((oldRate === undefined) !== (newRate === undefined)) return "unscored";
  if (before.taskHash !== after.taskHash) return "task";
  if (!isDeepStrictEqual(before.content.truth, after.content.truth)) return "truth";
  return oldRate === newRate ? undefined : "grading";
}
