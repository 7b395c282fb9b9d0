import type { BriefStanding, DraftingSummary, Provenance } from "../../../schemas/drafting.ts";
import type { Failure } from "../../../schemas/error.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import {
  conditionsKey,
  conditionsOf,
  draftedPaths,
  provenanceOf,
  taskOf,
  type Dataset,
  type Environment,
  type PlacedBrief,
} from "../../dataset/cases.ts";
import { eventTables } from "../../grading/detections.ts";
import { allowedProviders } from "../../environments/evidence.ts";
import { GroundsealError, toFailure } from "../../base/errors.ts";
import { contentKey } from "../../base/data.ts";
import type { Workspace } from "../../base/workspace.ts";
import { plannedDrafter, type Drafter } from "./context.ts";
import { countedStore } from "../../running/runs.ts";

const HAS_RUNS =
  "Its brief changed after its task was run, so it was not drafted again. Edit the case, or give the brief a new name.";

export interface DraftingFacts {
  /** By environment. */
  briefs: Map<string, BriefStanding[]>;
  drafter?: Drafter;
  /** Why the drafter cannot be read. */
  failure?: Failure;
}

interface DraftingInputs extends Omit<DraftingFacts, "briefs"> {
  dataset: Dataset;
  environment: Environment;
}

export async function gatherDrafting(
  workspace: Workspace,
  dataset: Dataset,
): Promise<DraftingFacts> {
  const briefs: DraftingFacts["briefs"] = new Map();
  const briefed = dataset.environments.filter((environment) => environment.briefs.length > 0);
  if (briefed.length === 0) return { briefs };
  const planned: Omit<DraftingFacts, "briefs"> = await plannedDrafter(workspace, dataset).then(
    (drafter) => ({ drafter }),
    (error: unknown) => {
      if (error instanceof GroundsealError) return { failure: toFailure(error) };
      throw error;
    },
  );
  const store = await countedStore(workspace, dataset);
  for (const environment of briefed) {
    const caseIds = environment.briefs.map(({ caseId }) => caseId);
    const runs = await store.countRunsByCase(dataset.name, caseIds);
    const standings = environment.briefs.map((brief) => ({
      case: brief.caseId,
      needsModel: brief.content.query === undefined,
      ...stateOf({ dataset, environment, ...planned }, brief, runs.get(brief.caseId) ?? 0),
    }));
    briefs.set(environment.name, standings);
  }
  // A drafter that has nothing to do need not be configured in every clone.
  const isNeeded = [...briefs.values()].flat().some((it) => isPending(it) && it.needsModel);
  return { briefs, ...(isNeeded ? planned : { drafter: planned.drafter }) };
}

export function isPending({ state }: BriefStanding): boolean {
  return state === "pending";
}

function stateOf(
  inputs: DraftingInputs,
  brief: PlacedBrief,
  runs: number,
): Pick<BriefStanding, "state" | "reason"> {
  const record = provenanceOf(inputs.environment, brief.caseId);
  if (isEdited(inputs, brief, record)) return { state: "edited" };
  if (record?.writing && !record.waiting) return { state: "pending" };
  if (record?.draft?.brief === brief.hash) return { state: "drafted" };
  if (record?.draft && runs > 0) return { state: "waiting", reason: HAS_RUNS };
  const { waiting } = record ?? {};
  if (waiting && (inputs.failure || waiting.inputs === attemptKey(inputs, brief))) {
    return { state: "waiting", reason: `${waiting.stage}: ${waiting.reason}` };
  }
  return { state: "pending" };
}

function isEdited(
  { dataset: { snapshot }, environment }: DraftingInputs,
  { caseId }: PlacedBrief,
  record: Provenance | undefined,
): boolean {
  const paths = draftedPaths(record);
  if (paths.length === 0) return environment.cases.some((placed) => placed.caseId === caseId);
  return paths.some((path) => {
    const hash = snapshot.files.get(`${environment.name}/${path}`);
    if (hash === record?.draft?.files[path]) return false;
    return !record?.writing || (hash !== undefined && hash !== record.writing[path]);
  });
}

/** A case that waits is tried again once this changes. Only what costs nothing follows the evidence. */
export function attemptKey(
  { dataset, environment, drafter }: DraftingInputs,
  brief: PlacedBrief,
): Hash {
  const means =
    brief.content.query === undefined
      ? [drafter?.key, drafter?.attempts, allowedProviders(environment)]
      : [conditionsKey(dataset.snapshot, conditionsOf(environment, taskOf(brief.content)))];
  const tables = eventTables(environment.definition);
  return contentKey("draft", [brief.hash, tables, means.map((part) => part ?? null)]);
}

export function summariseDrafting(briefs: readonly BriefStanding[]): DraftingSummary | null {
  if (briefs.length === 0) return null;
  const count = (state: BriefStanding["state"]): number =>
    briefs.filter((brief) => brief.state === state).length;
  const tried = briefs.length - count("pending");
  return {
    briefs: briefs.length,
    pending: count("pending"),
    drafted: count("drafted"),
    edited: count("edited"),
    waiting: count("waiting"),
    unaidedShare: tried > 0 ? count("drafted") / tried : null,
  };
}
