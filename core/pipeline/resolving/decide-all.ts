import { allCases, caseNamed, type Dataset } from "../../dataset/loading/dataset.ts";
import { conflictedCases } from "../../base/records/conflicts.ts";
import { resolutionsByCase, type SignedResolution } from "../../base/records/resolutions.ts";
import type { Authentic } from "../../base/records/statements.ts";
import { groupBy } from "../../base/system/collections.ts";
import { decide, type Decision } from "./decide.ts";
import {
  mapRequests,
  type SupportedRequest,
  changesKey,
  type ResolutionRequest,
} from "./request.ts";
import { GroundsealError } from "../../base/errors.ts";

/** Decides the requests in order, each on its case as the earlier ones leave it. */
export async function decideAll(
  dataset: Dataset,
  statements: readonly Authentic[],
  requests: readonly SupportedRequest[],
): Promise<Decision[]> {
  const cases = new Map(allCases(dataset).map((placed) => [placed.caseId, placed]));
  const histories = resolutionsByCase(statements);
  const conflicted = conflictedCases(statements);
  const requestsByCase = groupBy(requests, (request) => request.case);
  const latest = new Map<string, Decision>();
  const said = new Map<string, string>();

  const decisions = await mapRequests(requests, async (request) => {
    requireCompatible(request, requestsByCase.get(request.case) ?? []);
    const history = histories.get(request.case) ?? [];
    const isConflicted = conflicted.has(request.case);
    const drop = history.findLast(({ action }) => action === "drop");
    if (drop && !cases.has(request.case) && request.action === "drop")
      return isConflicted ? confirmDrop(drop, request) : undefined;
    const placed = cases.get(request.case) ?? caseNamed(dataset, request.case);
    const content = latest.get(request.case)?.content ?? placed.content;
    const decision = await decide(request, { dataset, placed, content, history, isConflicted });
    if (!decision) return undefined;
    const subject = sharedSubject(decision);
    const { value, description, attack } = decision.resolution;
    if (subject) requireAgreement(said, subject, JSON.stringify([value, description, attack]));
    latest.set(request.case, decision);
    return decision;
  });
  return decisions.filter((decision) => decision !== undefined);
}

function confirmDrop(
  { case: id, environment, action, before, after }: SignedResolution,
  { reason, evidence }: SupportedRequest,
): Decision {
  const resolution = { case: id, environment, action, reason, evidence, before, after };
  return { resolution, content: null, isSigned: false };
}

function sharedSubject({ resolution, labelling }: Decision): string | undefined {
  const { action, value = "", event = "", criterion = "" } = resolution;
  if (labelling) return `event ${event} of ${labelling.environment}/${labelling.table.name}`;
  if (action === "revise") return `criterion ${criterion} of case ${resolution.case}`;
  return action === "add-class" ? `the defect class ${value}` : undefined;
}

/** Refuses a request that an earlier one contradicts or repeats. */
function requireCompatible(
  request: ResolutionRequest,
  ofItsCase: readonly ResolutionRequest[],
): void {
  const earlier = ofItsCase.slice(0, ofItsCase.indexOf(request));
  const clash = earlier.find((other) => clashes(other, request));
  if (!clash) return;
  const where = clash.origin ? `on line ${clash.origin.line}` : "by an earlier request";
  const message = `Case ${request.case} is already decided ${where}.`;
  throw new GroundsealError("invalid-input", message, "Remove one of the two.");
}

function clashes(left: ResolutionRequest, right: ResolutionRequest): boolean {
  const actions = [left.action, right.action];
  if (actions.includes("drop")) return true;
  if (left.tag && right.tag && left.tag !== right.tag) return true;
  if (actions.includes("label")) return left.event === right.event;
  if (actions.includes("add-class"))
    return left.action === right.action && left.value === right.value;
  if (actions.includes("tag")) return left.action === right.action;
  if (actions.includes("keep")) return true;
  if (left.criterion !== right.criterion) return false;
  // Revisions may name their criteria in their own text, so they are compared once read.
  if (actions.every((action) => action === "revise")) return false;
  return !actions.every(changesKey) || !actions.includes("also-accept");
}

/** A dataset has one description of a class and one label for an event, whichever case gave it. */
function requireAgreement(said: Map<string, string>, subject: string, statement: string): void {
  if ((said.get(subject) ?? statement) !== statement) {
    const message = `An earlier request decides ${subject} otherwise.`;
    throw new GroundsealError("invalid-input", message, "Remove one of the two.");
  }
  said.set(subject, statement);
}
