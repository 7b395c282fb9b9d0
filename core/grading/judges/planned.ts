import type { Hash } from "../../../schemas/primitives.ts";
import type { Dataset, Environment, PlacedCase } from "../../dataset/cases.ts";
import { requireProvidersAllowed } from "../../environments/evidence.ts";
import { GroundsealError } from "../../base/errors.ts";
import { termsHash } from "../../dataset/integrity.ts";
import { readRecords } from "../../base/records.ts";
import { readOnce, type Workspace } from "../../base/workspace.ts";
import { loadJudge, type Judge } from "./load.ts";
import { needsJudge } from "./referral.ts";

/** The plan's judge. A clone without the models' settings knows it only by the pin last signed. */
export type PlannedJudge = Judge | { name: string; pin: Hash | undefined; error: GroundsealError };

export async function plannedJudge(
  workspace: Workspace,
  dataset: Dataset,
): Promise<PlannedJudge | undefined> {
  const name = dataset.plan.judge?.name;
  if (name === undefined) return undefined;
  try {
    return await readOnce(workspace, ["judge", name], () => loadJudge(workspace, name));
  } catch (error) {
    if (!(error instanceof GroundsealError)) throw error;
    return { name, pin: await lastSignedPin(workspace, dataset.name, name), error };
  }
}

/** The terms that an audit or a certificate would rest on now. */
export async function currentTerms(workspace: Workspace, dataset: Dataset): Promise<Hash> {
  return termsHash(dataset.plan, (await plannedJudge(workspace, dataset))?.pin);
}

/** Refuses a judge that cannot be read, or that may not see what it would have to decide. */
export function requireJudge(judge: PlannedJudge, environments: readonly Environment[]): Judge {
  if ("error" in judge) throw judge.error;
  const providers = judge.seats.map(({ provider }) => provider);
  for (const environment of environments.filter(({ cases }) => cases.some(isJudged))) {
    requireProvidersAllowed(environment, providers, `the judge ${judge.name}`);
  }
  return judge;
}

export function isJudged({ content }: PlacedCase): boolean {
  return content.truth.criteria.some(needsJudge);
}

async function lastSignedPin(
  workspace: Workspace,
  dataset: string,
  name: string,
): Promise<Hash | undefined> {
  const { statements } = await readRecords(workspace, dataset);
  return statements
    .toSorted((left, right) => left.version - right.version)
    .flatMap((it) => (it.kind === "certificate" || it.kind === "pin" ? (it.judge ?? []) : []))
    .findLast((signed) => signed.name === name)?.pin;
}
