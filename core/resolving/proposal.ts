import {
  allCases,
  caseNamed,
  requireValid,
  type Environment,
  type VerifiedDataset,
} from "../dataset/dataset.ts";
import { loadDataset } from "../dataset/load.ts";
import { GroundsealError } from "../errors.ts";
import { takeSnapshot } from "../integrity/snapshot.ts";
import { checkExpected, provisionalSnapshot } from "../integrity/verify.ts";
import { resolutionsByCase } from "../records/resolutions.ts";
import { readRecords, type Authentic } from "../records/statements.ts";
import { groupBy } from "../system/collections.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { decide, type Decision } from "./decide.ts";
import type { SupportedRequest } from "./evidence.ts";
import { changesKey, mapRequests } from "./request.ts";
import { rewriteCaseFiles, type RewrittenFile } from "./rewrite-case-files.ts";

/** All that resolving would do, worked out and checked before anything is written. */
export interface Proposal {
  dataset: VerifiedDataset;
  statements: Authentic[];
  /** Those of the requested cases, as they are beforehand. */
  environments: Environment[];
  decisions: Decision[];
  files: RewrittenFile[];
}

export async function propose(
  workspace: Workspace,
  name: string,
  requests: readonly SupportedRequest[],
  expect?: string,
): Promise<Proposal> {
  const snapshot = await takeSnapshot(workspace, name);
  const { statements } = await readRecords(workspace, name);
  const dataset = await loadDataset(provisionalSnapshot(snapshot, statements));
  const environments = environmentsOf(dataset, statements, requests);
  const soleEnvironment = environments.length === 1 ? environments : [];
  checkExpected(name, expect, [snapshot.hash, ...soleEnvironment.map(({ hash }) => hash)]);

  const decisions = await decideAll(dataset, statements, requests);
  for (const environment of environments) requireCaseLeft(environment, decisions);
  const files = await rewriteCaseFiles(dataset, decisions);
  return { dataset, statements, environments, decisions, files };
}

function environmentsOf(
  dataset: VerifiedDataset,
  statements: readonly Authentic[],
  requests: readonly SupportedRequest[],
): Environment[] {
  const homes = new Map(allCases(dataset).map(({ caseId, environment }) => [caseId, environment]));
  const histories = resolutionsByCase(statements);
  const names = new Set(
    requests.map(({ case: id }) => homes.get(id) ?? histories.get(id)?.at(-1)?.environment),
  );
  const environments = dataset.environments.filter(({ name }) => names.has(name));
  // A case that cannot be found may lie in a file that cannot be read.
  requireValid(names.has(undefined) ? dataset.environments : environments);
  return environments;
}

async function decideAll(
  dataset: VerifiedDataset,
  statements: readonly Authentic[],
  requests: readonly SupportedRequest[],
): Promise<Decision[]> {
  const cases = new Map(allCases(dataset).map((placed) => [placed.caseId, placed]));
  const histories = resolutionsByCase(statements);
  const requestsByCase = groupBy(requests, (request) => request.case);
  const latest = new Map<string, Decision>();

  const decisions = await mapRequests(requests, (request) => {
    requireCompatible(request, requestsByCase.get(request.case) ?? []);
    const history = histories.get(request.case) ?? [];
    const isDropped = !cases.has(request.case) && history.at(-1)?.action === "drop";
    if (isDropped && request.action === "drop") return undefined;
    const placed = cases.get(request.case) ?? caseNamed(dataset, request.case);
    const content = latest.get(request.case)?.content ?? placed.content;
    const decision = decide(request, placed, content, history);
    if (decision) latest.set(request.case, decision);
    return decision;
  });
  return decisions.filter((decision) => decision !== undefined);
}

/** Several rows may add answers to one case, or correct different criteria. Any other two clash. */
function requireCompatible(
  request: SupportedRequest,
  ofItsCase: readonly SupportedRequest[],
): void {
  const clash = ofItsCase
    .slice(0, ofItsCase.indexOf(request))
    .find(
      ({ action, criterion }) =>
        !changesKey(action) ||
        !changesKey(request.action) ||
        (action === "correct" && request.action === "correct" && criterion === request.criterion),
    );
  if (!clash) return;
  const where = clash.origin ? `on line ${clash.origin.line}` : "by an earlier request";
  const message = `Case ${request.case} is already decided ${where}.`;
  throw new GroundsealError("invalid-input", message, "Remove one of the two.");
}

function requireCaseLeft({ name, cases }: Environment, decisions: readonly Decision[]): void {
  const dropped = decisions.filter(
    ({ placed, content }) => placed.environment === name && content === null,
  );
  if (dropped.length < cases.length) return;
  throw new GroundsealError(
    "invalid-input",
    `This would drop the last case of ${name}.`,
    "To give up the whole environment, remove its folder and take it out of the plan.",
  );
}
