import type { JudgeLimits, JudgeSummary, SeatSummary } from "../../../schemas/judge.ts";
import type { Variant } from "../../../schemas/run.ts";
import { allCases, type VerifiedDataset } from "../../dataset/cases.ts";
import { readTrust } from "../../base/records.ts";
import { shortHash } from "../../base/data.ts";
import { plural } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { judgeCertificate } from "../judges/certificates.ts";
import { tallyVerdicts } from "./tally.ts";
import { isJudged, plannedJudge, type PlannedJudge } from "../judges/planned.ts";
import { countedStore } from "../../running/runs.ts";

/** How far the judge's grades can be trusted. Null if the plan has no judge. */
export async function summariseJudge(
  workspace: Workspace,
  dataset: VerifiedDataset,
  signers?: string,
): Promise<JudgeSummary | null> {
  const judge = await plannedJudge(workspace, dataset);
  if (!judge || !dataset.plan.judge) return null;
  const store = await countedStore(workspace, dataset);
  const cases = allCases(dataset);
  const { missing } = await tallyVerdicts({ store, dataset: dataset.name, judge, cases });
  const certificate = await certificateOf(workspace, judge, dataset.plan.judge, signers);
  const summary = {
    name: judge.name,
    pin: judge.pin ?? null,
    certified: certificate !== null,
    certificate,
    seats: seatsOf(judge, await store.variants(dataset.name)),
    missingVerdicts: missing,
  };
  return { ...summary, doubts: cases.some(isJudged) ? doubtsOf(summary, dataset) : [] };
}

/** Why the judge's grades would be provisional even with no verdict missing. */
export async function judgeDoubts(
  workspace: Workspace,
  dataset: VerifiedDataset,
  signers?: string,
): Promise<string[]> {
  const judge = await plannedJudge(workspace, dataset);
  if (!judge || !dataset.plan.judge || !allCases(dataset).some(isJudged)) return [];
  const certified = (await certificateOf(workspace, judge, dataset.plan.judge, signers)) !== null;
  const { name, pin = null } = judge;
  const doubts = doubtsOf({ name, pin, certified, missingVerdicts: 0 }, dataset);
  return "error" in judge ? [judge.error.message, ...doubts] : doubts;
}

export async function certificateOf(
  workspace: Workspace,
  { name, pin }: PlannedJudge,
  limits: JudgeLimits,
  signers?: string,
): Promise<JudgeSummary["certificate"]> {
  if (pin === undefined) return null;
  const trust = await readTrust(workspace, signers);
  const found = await judgeCertificate(workspace, { name, pin }, limits, trust);
  if (!found) return null;
  return { signer: found.signer, falsePassBound: found.falsePassBound, examples: found.examples };
}

/** Models tend to favour what their own family wrote. */
export function seatsOf(
  judge: PlannedJudge,
  variants: readonly Pick<Variant, "name" | "family">[],
): SeatSummary[] {
  return ("seats" in judge ? judge.seats : []).map(({ id, family }) => ({
    model: id,
    family,
    ownFamily: variants
      .filter((variant) => variant.family.toLowerCase() === family.toLowerCase())
      .map(({ name }) => name),
  }));
}

function doubtsOf(
  {
    name,
    pin,
    certified,
    missingVerdicts,
  }: Pick<JudgeSummary, "name" | "pin" | "certified" | "missingVerdicts">,
  { name: dataset, snapshot }: VerifiedDataset,
): string[] {
  const pinned = snapshot.pin?.judge?.pin;
  return [
    pinned !== undefined &&
      pinned !== pin &&
      `The judge ${name} is not the one that was pinned (${shortHash(pinned)}). Restore it, or certify again with \`groundseal start ${dataset}\`.`,
    !certified &&
      `The judge ${name} is not certified within the plan's limits. \`groundseal judge test\` measures it, and \`groundseal judge certify\` signs it.`,
    missingVerdicts > 0 &&
      `${plural(missingVerdicts, "verdict is", "verdicts are")} missing, and shown as unsettled. \`groundseal grade\` asks for what is missing.`,
  ].filter((doubt) => doubt !== false);
}
