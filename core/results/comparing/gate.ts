import { Floor, type Basis, type GateResult } from "../../../schemas/comparison.ts";
import { GroundsealError } from "../../base/errors.ts";
import { requireFingerprinted } from "../../environments/fingerprints/check.ts";
import { openPinned } from "../../grading/grades/open-for-grading.ts";
import type { VerifyOptions } from "../../dataset/integrity/verify.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { decideGate, type GateTerms } from "./decide-gate.ts";
import { measure, type MeasureOptions } from "./measure.ts";
import { openSides } from "./open-sides.ts";
import { readingOnce } from "../../base/workspace/read-once.ts";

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
  const { basis, outcomesOf } = await measure(workspace, dataset, states, { signers, onProgress });
  requireTrustedJudge(basis);
  const [candidate, earlier] = [outcomesOf(states[0]), states[1] && outcomesOf(states[1])];
  return {
    ...basis,
    ...decideGate(candidate, earlier, { margin, floors }),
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

function requireTrustedJudge({ dataset, provisional, judge }: Basis): void {
  if (!provisional) return;
  throw new GroundsealError(
    "unpinned",
    `the results on ${dataset} are provisional, and cannot decide a release.`,
    (judge?.doubts ?? []).join(" "),
  );
}
