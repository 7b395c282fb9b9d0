import type { DraftStage } from "../../../schemas/drafting.ts";
import { DrafterSettings } from "../../../schemas/brief.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Dataset, Environment, PlacedBrief, VerifiedDataset } from "../../dataset/cases.ts";
import type { EventScope } from "../../grading/detections.ts";
import type { Evidence } from "../../environments/evidence.ts";
import { describeProblem, GroundsealError } from "../../base/errors.ts";
import type { Gateway } from "../../running/runs.ts";
import type { Resources } from "../../grading/checks.ts";
import type { Authentic } from "../../base/records.ts";
import { planPath, readSettings, type Workspace } from "../../base/workspace.ts";
import { modelIdentity, modelNamed, type Model } from "../../running/models.ts";
import { contentKey } from "../../base/data.ts";

/** What the drafting of one environment shares. */
export interface EnvironmentContext {
  workspace: Workspace;
  statements: readonly Authentic[];
  drafter: Drafter | undefined;
  evidence: Evidence;
  resources: Resources;
  gateway(): Promise<Gateway>;
  signal?: AbortSignal;
}

/** What the stages of one case work with. The dataset lacks any earlier draft of that case. */
export interface CaseContext extends EnvironmentContext {
  dataset: VerifiedDataset;
  environment: Environment;
  brief: PlacedBrief;
  scope: EventScope;
  survey: string;
}

/** An output that does not validate. The message is for whoever wrote it. */
export class Invalid extends Error {}

/** The case needs a person. */
export class Stuck extends Error {
  readonly stage: DraftStage;

  constructor(stage: DraftStage, reason: string) {
    super(reason);
    this.stage = stage;
  }
}

/** What is wrong with a draft. Any other error is not the draft's doing, and is thrown again. */
export function faultIn(error: unknown): string {
  if (error instanceof Invalid) return error.message;
  if (!(error instanceof GroundsealError) || error.code !== "invalid-input") throw error;
  return error.problems.map(describeProblem).join("; ") || error.message;
}

/** For work that has one attempt. */
export async function orStuck<Value>(
  stage: DraftStage,
  work: () => Promise<Value>,
): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw new Stuck(stage, faultIn(error));
  }
}

export interface Drafter extends Omit<DrafterSettings, "model"> {
  model: Model;
  /** Names all that changes its replies. */
  key: Hash;
}

export function drafterSettingsOf({ plan: { drafter } }: Dataset): DrafterSettings | undefined {
  return typeof drafter === "string" ? DrafterSettings.parse({ model: drafter }) : drafter;
}

/** Throws if the plan names a model that is not configured. */
export async function plannedDrafter(
  workspace: Workspace,
  dataset: Dataset,
): Promise<Drafter | undefined> {
  const settings = drafterSettingsOf(dataset);
  if (!settings) return undefined;
  const where = planPath(dataset.name);
  const model = modelNamed(await readSettings(workspace), settings.model, where);
  const key = contentKey("draft", [modelIdentity(model), settings.maxOutputTokens ?? null]);
  return { ...settings, model, key };
}
