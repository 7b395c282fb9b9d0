import pLimit, { type LimitFunction } from "p-limit";
import {
  clockOf,
  conditionsOf,
  isRemote,
  taskOf,
  type Dataset,
  type Environment,
} from "../../dataset/cases.ts";
import { GroundsealError, messageOf } from "../../base/errors.ts";
import { datasetPath, FINGERPRINT_FILE, type Workspace } from "../../base/workspace.ts";
import type { CertifiedWindow, Fingerprint } from "../../../schemas/fingerprint.ts";
import { compareFingerprints, type Difference } from "./compare.ts";

/** Guarantees that a fingerprint covers every case with remote evidence, and that it holds now. */
export async function requireFingerprinted(
  workspace: Workspace,
  dataset: Dataset,
  environments: readonly Environment[] = dataset.environments,
): Promise<void> {
  for (const environment of environments.filter(isRemote)) {
    const { name, fingerprint } = environment;
    const window = certifiedWindow(environment);
    if (fingerprint && covers(fingerprint.window, window)) {
      await requireUnchanged(workspace, dataset, environment);
    } else if (await takeFingerprint(workspace, dataset, environment, window)) {
      throw new GroundsealError(
        "out-of-order",
        `the evidence of ${name} is remote, and no fingerprint covers the time of its cases.`,
        `\`groundseal start ${dataset.name}\` takes one.`,
      );
    }
  }
}

/** Guarantees that the service still gives the environment's fingerprint, if it has one. */
export async function requireUnchanged(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
): Promise<void> {
  const differences = await findDrift(workspace, dataset, environment);
  if (differences.length === 0) return;
  const path = datasetPath(dataset.name, environment.name, FINGERPRINT_FILE);
  const hasAgedOut = differences.every(({ code }) => code === "aged-out");
  const remedy = hasAgedOut
    ? "Lengthen the service's retention and load the rows again"
    : "Restore the evidence in the service";
  const summary = `the remote evidence of ${environment.name} in ${dataset.name} has ${hasAgedOut ? "aged out" : "drifted"} since its fingerprint was taken.`;
  throw new GroundsealError(
    hasAgedOut ? "aged-out" : "drifted",
    [summary, ...listDifferences(differences)].join("\n"),
    `${remedy}, or certify it as it is now with \`groundseal start ${dataset.name}\`, which makes its runs again.`,
    differences.map((difference) => ({ ...difference, path })),
  );
}

export async function findDrift(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
): Promise<Difference[]> {
  const recorded = environment.fingerprint;
  if (!recorded) return [];
  const found = await takeFingerprint(workspace, dataset, environment, recorded.window);
  return compareFingerprints(recorded, found ?? { ...recorded, relations: [], definitions: {} });
}

export function listDifferences(differences: readonly Difference[]): string[] {
  return differences.map(({ code, message }) => `  ${code.padEnd(8)}  ${message}`);
}

export function isDrift(error: unknown): boolean {
  return error instanceof GroundsealError && ["drifted", "aged-out"].includes(error.code);
}

/** Asks the service now. Nothing if the engine has only files to go by. No answer is an error. */
export async function takeFingerprint(
  workspace: Workspace,
  { snapshot }: Dataset,
  environment: Environment,
  window: CertifiedWindow,
): Promise<Fingerprint | undefined> {
  const { withEvidence } = await import("../evidence/evidence.ts");
  // A case's clock may be later than its environment's.
  const conditions = { ...conditionsOf(environment), clock: window.to };
  try {
    return await withEvidence(workspace, (evidence) =>
      evidence.engineOf(environment).fingerprint(conditions, window, snapshot),
    );
  } catch (error) {
    const summary = `The evidence of ${environment.name} could not be checked. ${messageOf(error)}`;
    if (error instanceof GroundsealError)
      throw new GroundsealError(error.code, summary, error.hint, error.problems);
    throw new GroundsealError("outage", summary, "`groundseal doctor` tests the connection.");
  }
}

/** From the earliest start of a case's window to the latest clock. One open end leaves it open. */
export function certifiedWindow(environment: Environment): CertifiedWindow {
  const tasks = [
    ...environment.cases.map(({ content }) => content.task),
    ...environment.briefs.map(({ content }) => taskOf(content)),
  ];
  const from = inOrder(tasks.map(({ window }) => window?.from)).at(0);
  const to = inOrder(tasks.map((task) => clockOf(environment, task) ?? task.window?.to)).at(-1);
  return { ...(from && { from }), ...(to && { to }) };
}

/** Empty if any of them is missing. */
function inOrder(instants: (string | undefined)[]): string[] {
  if (!instants.every((instant) => instant !== undefined)) return [];
  return instants.toSorted((left, right) => Date.parse(left) - Date.parse(right));
}

export function covers(outer: CertifiedWindow, inner: CertifiedWindow): boolean {
  const start = ({ from }: CertifiedWindow): number => (from ? Date.parse(from) : -Infinity);
  const end = ({ to }: CertifiedWindow): number => (to ? Date.parse(to) : Infinity);
  return start(outer) <= start(inner) && end(outer) >= end(inner);
}

/** Resolves once a check that began after the call has found the evidence unchanged. */
export type Watch = (dataset: Dataset, environment: Environment) => Promise<void>;

/** One check of an environment at a time. Those who ask while it is under way share the next. */
export function watchEvidence(workspace: Workspace): Watch {
  const queues = new Map<string, { inTurn: LimitFunction; next?: Promise<void> }>();
  return (dataset, environment) => {
    if (!environment.fingerprint) return Promise.resolve();
    const key = `${dataset.name} ${environment.name} ${environment.hash}`;
    const queue = queues.get(key) ?? { inTurn: pLimit(1) };
    queues.set(key, queue);
    return (queue.next ??= queue.inTurn(() => {
      queue.next = undefined;
      return requireUnchanged(workspace, dataset, environment);
    }));
  };
}
