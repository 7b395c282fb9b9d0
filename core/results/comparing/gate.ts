import {
  Floor,
  type Basis,
  type GateResult,
  type Contrast,
  type Difference,
  type GateDecision,
  type GateReason,
  type Side,
} from "../../../schemas/comparison.ts";
import { GroundsealError } from "../../base/errors.ts";
import { requireFingerprinted } from "../../environments/fingerprints.ts";
import { openPinned } from "../../grading/grades.ts";
import type { VerifyOptions } from "../../dataset/integrity.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import { measure, type MeasureOptions } from "./measure.ts";
import { openSides } from "./sides.ts";
import { unknownIdsCautions } from "../scores/discretion.ts";
import { unjudgedCaution } from "../scores/figures.ts";
import { ROUNDING } from "../scores/usage.ts";
import { plural } from "../../base/values.ts";
import { caveatsOf, contrast, newCostlyFailures } from "./contrast.ts";
import { describeCases, points, type Outcomes } from "./outcomes.ts";

const UNATTENDED_ROUNDS = 10;

export interface GateOptions
  extends VerifyOptions, Partial<GateTerms>, Pick<MeasureOptions, "onProgress"> {
  baseline?: string;
}

/** Decides whether a variant may be released. Only a pinned dataset can decide that. */
export async function gate(
  opened: Workspace,
  reference: string,
  variant: string,
  { baseline, margin = 0, floors = [], expect, signers, onProgress }: GateOptions,
): Promise<GateResult> {
  const workspace = readingOnce(opened);
  requireTerms(baseline, { margin, floors });
  const labels: [string, ...string[]] = baseline === undefined ? [variant] : [variant, baseline];
  const { dataset, states } = await openSides(workspace, labels, reference, (named) =>
    openPinned(workspace, named, { expect, signers }),
  );
  await requireFingerprinted(workspace, dataset);
  const { basis, unknownIds, outcomesOf } = await measure(workspace, dataset, states, {
    signers,
    onProgress,
  });
  const [candidate, earlier] = [outcomesOf(states[0]), states[1] && outcomesOf(states[1])];
  requireTrustedJudge(basis, earlier ? [candidate.side, earlier.side] : [candidate.side]);
  const decision = decideGate(candidate, earlier, { margin, floors });
  return {
    ...basis,
    ...decision,
    warnings: [...decision.warnings, ...unknownIdsCautions(unknownIds)],
    candidate: candidate.side,
    baseline: earlier?.side ?? null,
  };
}

function requireTerms(baseline: string | undefined, { margin, floors }: GateTerms): void {
  if (baseline === undefined && floors.length === 0) {
    const hint = "Give --baseline VARIANT, --floor K=RATE, or both.";
    throw new GroundsealError("usage", "The gate has nothing to hold the variant to.", hint);
  }
  if (!(margin >= 0 && margin < 1)) {
    const hint = "Give a share from 0 to below 1: 0.02 tolerates a fall of 2 points.";
    throw new GroundsealError("usage", `${margin} cannot be a margin.`, hint);
  }
  const wrong = floors.find((floor) => !Floor.safeParse(floor).success);
  if (wrong) {
    const hint = "K is a whole number above 0, and RATE a share from 0 to 1, as in 3=0.9.";
    throw new GroundsealError("usage", `${wrong.k}=${wrong.rate} cannot be a floor.`, hint);
  }
}

function requireTrustedJudge({ dataset, provisional, judge }: Basis, sides: readonly Side[]): void {
  if (!provisional) return;
  throw new GroundsealError(
    "unpinned",
    `the results on ${dataset} are provisional, and cannot decide a release.`,
    [...sides.flatMap((side) => unjudgedCaution(side) || []), ...(judge?.doubts ?? [])].join(" "),
  );
}

export interface GateTerms {
  /** The fall in pass rate that is tolerated, as a share. */
  margin: number;
  floors: readonly Floor[];
}

export function decideGate(
  candidate: Outcomes,
  baseline: Outcomes | undefined,
  { margin, floors }: GateTerms,
): GateDecision & { comparison: Contrast | null } {
  const sides = baseline ? [candidate.side, baseline.side] : [candidate.side];
  const comparison = baseline ? contrast(baseline, candidate) : null;
  const measured = floors.map((floor) => ({
    ...floor,
    observed: candidate.side.passHatK[floor.k] ?? null,
  }));
  // Rates that leave out some runs show neither a fall nor a missed floor.
  const unjudged = sides.flatMap(checkVerdicts);
  const reasons = [
    ...sides.flatMap(checkRounds),
    ...unjudged,
    ...checkCostly(candidate, baseline),
    ...(comparison && unjudged.length === 0 ? checkRegressions(comparison, margin) : []),
    ...(candidate.side.unjudged ? [] : measured.flatMap(checkFloor)),
  ];
  const passed = reasons.length === 0;
  const hasFailed = reasons.some(({ outcome }) => outcome === "failed");
  const lacks = lacksForUnattended(candidate, passed, floors);
  return {
    outcome: passed ? "passed" : hasFailed ? "failed" : "inconclusive",
    passed,
    reasons,
    margin,
    floors: measured,
    unattended: { ready: lacks.length === 0, lacks },
    warnings: comparison?.warnings ?? caveatsOf(candidate.side),
    comparison,
  };
}

function checkRounds({ name, missing }: Side): GateReason[] {
  if (missing === 0) return [];
  const message = `${name} lacks ${plural(missing, "run")} that the plan's rounds call for.`;
  return [{ check: "rounds", outcome: "failed", message }];
}

function checkVerdicts(side: Side): GateReason[] {
  const message = unjudgedCaution(side);
  return message ? [{ check: "verdicts", outcome: "inconclusive", message }] : [];
}

function checkCostly(candidate: Outcomes, baseline: Outcomes | undefined): GateReason[] {
  const cases = newCostlyFailures(baseline, candidate);
  if (cases.count === 0) return [];
  const message = `${baseline ? "New costly" : "Costly"} failures on: ${describeCases(cases)}.`;
  return [{ check: "costly", outcome: "failed", message }];
}

/**
 * The total must rule out a fall beyond the margin, unless no case fell at all. One environment
 * seldom has the cases for that, so it only must not show such a fall.
 */
function checkRegressions(total: Contrast, margin: number): GateReason[] {
  if (total.cases === 0) {
    const message = "No case has a scored run by both variants.";
    return [{ check: "regression", outcome: "inconclusive", message }];
  }
  const isTooLow = (change: number): boolean => change < -margin - ROUNDING;
  const reason = (where: string, { difference, interval }: Difference): GateReason => {
    const figures = `${points(difference)} points (95%: ${interval.map(points).join(" to ")})`;
    const beyond = margin > 0 ? ` of more than ${(margin * 100).toFixed(1)} points` : "";
    return isTooLow(difference) && interval[1] < 0
      ? { check: "regression", outcome: "failed", message: `A regression ${where}: ${figures}.` }
      : {
          check: "regression",
          outcome: "inconclusive",
          message: `A fall${beyond} ${where} is not ruled out: ${figures}.`,
        };
  };
  return [
    ...(total.worse > 0 && isTooLow(total.interval[0]) ? [reason("overall", total)] : []),
    ...(total.environments.length > 1 ? total.environments : [])
      .filter(({ difference }) => isTooLow(difference))
      .map((environment) => reason(`in ${environment.name}`, environment)),
  ];
}

function checkFloor({ k, rate, observed }: GateDecision["floors"][number]): GateReason[] {
  if (observed !== null && observed >= rate - ROUNDING) return [];
  const message =
    observed === null
      ? `pass^${k} takes ${plural(k, "scored round")} of every case, and there are fewer.`
      : `pass^${k} is ${Number(observed.toFixed(4))}, below the floor of ${rate}.`;
  return [{ check: "floor", outcome: "failed", message }];
}

/** Being no worse than a baseline says nothing of being good enough, so that takes a floor. */
function lacksForUnattended(
  { side, byCase }: Outcomes,
  hasPassed: boolean,
  floors: readonly Floor[],
): string[] {
  const rounds = Object.keys(side.passHatK).length;
  return [
    !hasPassed && "a passed gate",
    rounds < UNATTENDED_ROUNDS && `${UNATTENDED_ROUNDS} rounds of every case (it has ${rounds})`,
    floors.length === 0 && side.passRate !== 1 && "a pass^k floor to meet",
    [...byCase.values()].some(({ costlyFailures }) => costlyFailures > 0) &&
      "an end to its costly failures",
  ].filter((lack) => lack !== false);
}
