import { DrafterSettings } from "../../../schemas/brief.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Dataset } from "../../dataset/cases.ts";
import { modelIdentity, modelNamed, type Model } from "../../running/models.ts";
import { contentKey } from "../../base/data.ts";
import { planPath, readSettings, type Workspace } from "../../base/workspace.ts";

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
