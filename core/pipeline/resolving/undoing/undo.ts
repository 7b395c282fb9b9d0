import type { AddedLabels } from "../../../../schemas/earlier.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { Resolution } from "../../../../schemas/statement.ts";
import { GroundsealError } from "../../../base/errors.ts";
import {
  allResolutionsByCase,
  ofKind,
  resolutionsByCase,
  rewritesCase,
  type Authentic,
  type SignedResolution,
} from "../../../base/records.ts";
import type { Workspace } from "../../../base/workspace.ts";
import {
  caseHash,
  caseNamed,
  casesById,
  type Dataset,
  type PlacedCase,
} from "../../../dataset/cases.ts";
import type { Changes, Decision } from "../decide.ts";
import { mapRequests, type SupportedRequest } from "../request.ts";
import { keptCases, type KeptCases } from "./kept-cases.ts";
import { cannotUndo, RELABEL } from "./refusal.ts";
import { addedLabels, environmentOf, holdsLabels, removeLabels } from "./remove-labels.ts";
import { restoreCases, type Restoration } from "./restore-cases.ts";

/** All that one statement decided about one case. */
interface Step {
  signed: Authentic<"resolution">;
  resolutions: SignedResolution[];
  last: SignedResolution;
  before: Hash;
  labels: AddedLabels[];
}

/** Takes back what was last signed about each case, and puts its files back as they were. */
export async function undoAll(
  workspace: Workspace,
  dataset: Dataset,
  statements: readonly Authentic[],
  requests: readonly SupportedRequest[],
): Promise<Changes> {
  const cases = casesById(dataset);
  const [everything, standing] = [allResolutionsByCase(statements), resolutionsByCase(statements)];
  const present = new Set([...cases.keys(), ...requests.map((request) => request.case)]);
  const kept = keptCases(await workspace.store(), statements, present, dataset.snapshot.files);
  const asked = new Set<string>();

  const undos = await mapRequests(requests, async (request) => {
    const { case: id } = request;
    requireAlone(request, asked);
    const history = everything.get(id) ?? [];
    const placed = history.length > 0 ? cases.get(id) : caseNamed(dataset, id);
    // A command that was killed after signing is finished, and takes back nothing further.
    const newest = history.at(-1);
    const begun = stepOf(statements, history, newest?.undoes);
    const isSigned = begun !== undefined && (await isInFiles(dataset, statements, begun, placed));
    const step = isSigned
      ? begun
      : stepOf(statements, history, standing.get(id)?.at(-1)?.statement);
    if (!step) {
      const hint = `\`groundseal log ${dataset.name}\` lists what was signed.`;
      throw new GroundsealError("invalid-input", `Case ${id} has no resolution to undo.`, hint);
    }
    requireLabelsRecorded(step);
    const decision: Decision = {
      resolution: undoOf(step, isSigned && newest ? newest : request),
      placed,
      content: placed?.content ?? null,
      undone: step.resolutions,
      isSigned,
    };
    return { decision, labels: step.labels, restoration: await restorationOf(step, placed, kept) };
  });

  const restorations = undos.flatMap(({ restoration }) => restoration ?? []);
  const labels = undos.flatMap((undo) => undo.labels);
  return {
    decisions: undos.map(({ decision }) => decision),
    files: [
      ...(await restoreCases(dataset, statements, restorations)),
      ...(await removeLabels(dataset, statements, labels)),
    ],
    relabelled: labels.map(environmentOf),
  };
}

function requireAlone({ case: id, action }: SupportedRequest, asked: Set<string>): void {
  if (action !== "undo") {
    const message = "Undoing cannot share a signature with other actions.";
    throw new GroundsealError("invalid-input", message, "Undo first, and then decide again.");
  }
  if (asked.has(id)) {
    const hint = "To take back an earlier resolution too, repeat the command.";
    throw new GroundsealError("invalid-input", `Case ${id} is already undone once.`, hint);
  }
  asked.add(id);
}

function stepOf(
  statements: readonly Authentic[],
  history: readonly SignedResolution[],
  id: Hash | undefined,
): Step | undefined {
  const resolutions = history.filter(({ statement }) => statement === id);
  const [first, last] = [resolutions[0], resolutions.at(-1)];
  const signed = ofKind(statements, "resolution").find((statement) => statement.id === id);
  if (!first || !last || !signed) return undefined;
  const labels = (signed.earlier?.labels ?? []).filter((added) => added.case === last.case);
  return { signed, resolutions, last, before: first.before, labels };
}

function undoOf(
  { signed, last, before }: Step,
  { reason, evidence, tag, decidedBy }: SupportedRequest | Resolution,
): Resolution {
  return {
    case: last.case,
    environment: last.environment,
    action: "undo",
    value: last.action,
    undoes: signed.id,
    ...(tag && { tag }),
    ...(decidedBy && { decidedBy }),
    reason,
    evidence,
    before: last.after ?? before,
    after: before,
  };
}

function hashOf(placed: PlacedCase | undefined): Hash | null {
  return placed ? caseHash(placed.content) : null;
}

async function isInFiles(
  { snapshot }: Dataset,
  statements: readonly Authentic[],
  { last, before, labels }: Step,
  placed: PlacedCase | undefined,
): Promise<boolean> {
  if (last.after !== before && hashOf(placed) === last.after) return true;
  const keyOf = ({ path, appended }: AddedLabels): string => JSON.stringify([path, appended?.text]);
  for (const added of labels) {
    // Another case may have given the same label since.
    const newest = addedLabels(statements).findLast((other) => keyOf(other) === keyOf(added));
    if (newest === added && (await holdsLabels(snapshot, added))) return true;
  }
  return false;
}

function requireLabelsRecorded({ resolutions, labels, last }: Step): void {
  if (labels.length > 0 || resolutions.every(({ action }) => action !== "label")) return;
  throw cannotUndo(
    last.case,
    "its record does not say which row of a label file it added",
    RELABEL,
  );
}

/** Nothing if the case is as it was before. */
async function restorationOf(
  { signed, resolutions, last, before: hash }: Step,
  placed: PlacedCase | undefined,
  kept: KeptCases,
): Promise<Restoration | undefined> {
  if (!resolutions.some(rewritesCase) || hashOf(placed) === hash) return undefined;
  if (hashOf(placed) !== last.after)
    throw cannotUndo(last.case, `the case was ${placed ? "edited" : "removed"} since`);
  const recorded = signed.earlier?.cases.find((one) => one.case === last.case);
  if (placed)
    return { ...(recorded ?? (await kept.edited(signed, placed))), path: placed.path, hash };
  return { ...(recorded ?? (await kept.dropped(signed, last.case, last.environment))), hash };
}
