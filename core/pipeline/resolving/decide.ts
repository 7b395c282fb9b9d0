import { isDeepStrictEqual } from "node:util";
import {
  caseHash,
  caseNamed,
  casesById,
  environmentNamed,
  sealRevision,
  type Dataset,
  type PlacedCase,
} from "../../dataset/cases.ts";
import { conditionsMark } from "../../dataset/sampling.ts";
import {
  closesDispute,
  conflictedCases,
  reopenedCases,
  resolutionsByCase,
  resolutionsLeadingTo,
  type Authentic,
  type Sealer,
  type SignedResolution,
} from "../../base/records.ts";
import { groupBy, quote } from "../../base/values.ts";
import { GroundsealError } from "../../base/errors.ts";
import type { Case } from "../../../schemas/case.ts";
import { hasKey } from "../../../schemas/criterion.ts";
import type { Remedy } from "../../../schemas/error.ts";
import type { Resolution } from "../../../schemas/statement.ts";
import { requireAgreement, requireCompatible } from "./contradictions.ts";
import { mapRequests, type SupportedRequest } from "./request.ts";
import { labellingOf, type Labelling } from "./label-events.ts";
import type { Earlier } from "../../../schemas/earlier.ts";
import type { RewrittenFile } from "./rewritten-files.ts";
import { replaceCriterion, reviseCase } from "./revise-case.ts";

/** By environment. In a clone with neither external files nor their values, nobody can quote them. */
export type Sealers = ReadonlyMap<string, Sealer>;

/** What requests come to. */
export interface Changes {
  decisions: Decision[];
  files: RewrittenFile[];
  /** The environments whose labels change. */
  relabelled: string[];
  earlier?: Earlier;
}

/** Decides the requests in order, each on its case as the earlier ones leave it. */
export async function decideAll(
  dataset: Dataset,
  statements: readonly Authentic[],
  requests: readonly SupportedRequest[],
  sealers: Sealers,
): Promise<Decision[]> {
  const cases = casesById(dataset);
  const histories = resolutionsByCase(statements);
  const conflicted = conflictedCases(statements);
  const reopened = reopenedCases(statements);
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
    const decision = await decide(request, {
      dataset,
      placed,
      content,
      history,
      isConflicted,
      isReopened: reopened.has(request.case),
      sealer: sealers.get(placed.environment),
    });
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
  { reason, evidence, decidedBy }: SupportedRequest,
): Decision {
  const resolution = {
    case: id,
    environment,
    action,
    ...(decidedBy && { decidedBy }),
    reason,
    evidence,
    before,
    after,
  };
  return { resolution, content: null, isSigned: false };
}

function sharedSubject({ resolution, labelling }: Decision): string | undefined {
  const { action, value = "", event = "", criterion = "" } = resolution;
  if (labelling) return `event ${event} of ${labelling.environment}/${labelling.table.name}`;
  if (action === "revise") return `criterion ${criterion} of case ${resolution.case}`;
  return action === "add-class" ? `the defect class ${value}` : undefined;
}

/** What an action does to the files. */
interface Effect {
  /** What the resolution records of it. */
  change?: Partial<Resolution>;
  /** The case afterwards, or null if it is dropped. */
  content: Case | null;
  labelling?: Labelling;
  /** For the plan: descriptions by name. */
  classes?: Record<string, string>;
  /** Why there is nothing to change, if the files are as was asked. */
  already?: string;
}

/** A resolution that has yet to take effect. */
export interface Decision extends Pick<Effect, "content" | "labelling" | "classes"> {
  resolution: Resolution;
  /** The case as its file has it. Absent if it was dropped before. */
  placed?: PlacedCase;
  /** It was signed before, by a command that stopped short of rewriting the file. */
  isSigned: boolean;
  /** What an undo takes back. */
  undone?: SignedResolution[];
}

interface Subject {
  dataset: Dataset;
  placed: PlacedCase;
  /** The case after the earlier requests. */
  content: Case;
  history: readonly SignedResolution[];
  /** Its resolutions conflict, and only a new signature settles that. */
  isConflicted: boolean;
  /** Its last decision was undone, so even an earlier one has to be signed again. */
  isReopened?: boolean;
  sealer?: Sealer;
}

/** What a request does to its case. Nothing if a resolution that holds has done it already. */
export async function decide(
  request: SupportedRequest,
  subject: Subject,
): Promise<Decision | undefined> {
  const { action, reason, evidence, tag, council, decidedBy } = request;
  const { dataset, placed, history } = subject;
  if (evidence.some((cited) => cited.kind === "query" && cited.task !== placed.taskHash)) {
    const message = `case ${placed.caseId} or its evidence changed after the query ran. Nothing was signed.`;
    throw new GroundsealError("changed", message, [{ kind: "reread" }]);
  }
  if (council && council.caseHash !== caseHash(placed.content)) {
    const message = `case ${placed.caseId} changed after the council heard it. Nothing was signed.`;
    throw new GroundsealError("changed", message, "Read it again, and decide it yourself.");
  }
  const { change, already, ...effect } = await effectOf(request, subject);
  const resolution: Resolution = {
    case: placed.caseId,
    environment: placed.environment,
    action,
    ...change,
    ...(tag && { tag }),
    ...(decidedBy && { decidedBy }),
    ...(council && { council: council.audit }),
    reason,
    evidence,
    before: caseHash(subject.content),
    after: effect.content && caseHash(effect.content),
  };
  if (effect.content && closesDispute(resolution)) {
    const environment = environmentNamed(dataset, placed.environment);
    resolution.conditions = conditionsMark(dataset.snapshot, environment, placed);
  }

  const holding = resolutionsLeadingTo(history, resolution.before);
  const heldTag = holding.findLast((earlier) => earlier.tag)?.tag;
  const settles = subject.isConflicted && closesDispute(resolution);
  if (already !== undefined) {
    if (settles) return decide({ ...request, action: "keep" }, subject);
    if (!holding.some((earlier) => isSameAct(earlier, resolution))) {
      throw new GroundsealError("invalid-input", already, adviceOn(resolution, subject, holding));
    }
    return tag && tag !== heldTag ? decide({ ...request, action: "tag" }, subject) : undefined;
  }
  const isDue = settles || (subject.isReopened && closesDispute(resolution));
  const isSigned = !isDue && isLatest(resolution, history);
  if (action === "tag" && tag === heldTag) return undefined;
  const editsFiles = effect.content !== subject.content || effect.labelling || effect.classes;
  return isSigned && !editsFiles ? undefined : { resolution, placed, ...effect, isSigned };
}

/** Whoever gives the key again, where other answers pass too, wants to be rid of those. */
function adviceOn(
  { action, criterion: id }: Resolution,
  { content }: Subject,
  holding: readonly SignedResolution[],
): Remedy[] {
  const criterion = content.truth.criteria.filter(hasKey).find((one) => one.id === id);
  if (action === "revise" || !criterion?.accept.length)
    return [
      "You can close its dispute with the truth as it is.",
      { kind: "decide", actions: ["keep"] },
    ];
  const others = `Besides its key it accepts ${criterion.accept.map(quote).join(", ")}.`;
  const last = holding.at(-1);
  return last?.action === "also-accept" && last.criterion === id
    ? [
        others,
        `You can take back ${quote(last.value ?? "")}.`,
        { kind: "decide", actions: ["undo"] },
      ]
    : [others, "You can take an answer off that list.", { kind: "decide", actions: ["revise"] }];
}

async function effectOf(request: SupportedRequest, subject: Subject): Promise<Effect> {
  const { action, value = "", event, attack } = request;
  const { dataset, placed, content } = subject;
  switch (action) {
    case "keep":
    case "tag":
    case "undo":
      return { content };
    case "drop":
      return { content: null };
    case "correct":
    case "also-accept":
    case "revise": {
      const isWhole = action === "revise";
      const { change, revised } = (isWhole ? replaceCriterion : reviseCase)(content, request);
      if (revised) {
        sealRevision(subject.sealer, content, revised);
        return { change, content: revised };
      }
      const state = isWhole ? "has this criterion" : `accepts ${JSON.stringify(value)}`;
      return { change, content, already: `Case ${content.id} already ${state}.` };
    }
    case "add-class":
      return classEffect(request, subject);
    case "label": {
      const change = { event, value: value.toLowerCase(), ...(attack && { attack }) };
      const labelling = await labellingOf(dataset, placed, request);
      const was = labelling?.replaces?.className;
      if (labelling) return { change: { ...change, ...(was && { was }) }, content, labelling };
      return { change, content, already: `Event ${event ?? ""} is already labelled ${value}.` };
    }
  }
}

/** A class that the plan has already can be named for a further case that shows it. */
function classEffect(
  { value = "", description = "" }: SupportedRequest,
  { dataset: { plan }, content }: Subject,
): Effect {
  const change = { value, description };
  if (!Object.hasOwn(plan.defectClasses, value))
    return { change, content, classes: { [value]: description } };
  if (plan.defectClasses[value] === description) return { change, content };
  const message = `The plan already has a defect class ${value}, described otherwise.`;
  throw new GroundsealError("invalid-input", message, [
    "Choose another name, or leave the case as it is.",
    { kind: "decide", actions: ["keep"] },
  ]);
}

function isSameAct(left: Resolution, right: Resolution): boolean {
  return left.action === right.action && left.value === right.value && left.event === right.event;
}

/** Whether the newest statement about its case holds this very resolution. */
function isLatest(resolution: Resolution, history: readonly SignedResolution[]): boolean {
  // Older records name no conditions, and hold under any.
  const assumed = resolution.conditions !== undefined && { conditions: resolution.conditions };
  return history.some(
    ({ signer, statement, ...signed }) =>
      statement === history.at(-1)?.statement &&
      isDeepStrictEqual({ ...assumed, ...signed }, resolution),
  );
}
