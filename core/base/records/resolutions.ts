import type { Hash } from "../../../schemas/primitives.ts";
import type { Resolution } from "../../../schemas/statement.ts";
import { groupBy } from "../system/collections.ts";
import { ofKind, type Authentic } from "./statements.ts";

export interface SignedResolution extends Resolution {
  signer: string;
  statement: Hash;
}

/** A tag only explains, and a label leaves it to the next audit whether doubt remains. */
export function closesDispute({ action }: Resolution): boolean {
  return action !== "tag" && action !== "label";
}

export function rewritesCase({ action }: Pick<Resolution, "action">): boolean {
  return ["correct", "also-accept", "revise", "drop"].includes(action);
}

/** Every signed resolution by case id, oldest first, whether or not it still holds. */
export function resolutionsByCase(
  statements: readonly Authentic[],
): Map<string, SignedResolution[]> {
  const resolutions = ofKind(statements, "resolution").flatMap(({ resolutions, signer, id }) =>
    resolutions.map((resolution) => ({ ...resolution, signer, statement: id })),
  );
  return groupBy(resolutions, (resolution) => resolution.case);
}

/**
 * The resolutions that led to a case as it is now, oldest first; `null` stands for a dropped case.
 * There are none if the case was edited after its last one.
 */
export function resolutionsLeadingTo(
  history: readonly SignedResolution[],
  current: Hash | null,
): SignedResolution[] {
  const chain: SignedResolution[] = [];
  for (const resolution of history.toReversed()) {
    if (resolution.after === (chain[0]?.before ?? current)) chain.unshift(resolution);
  }
  return chain;
}

export function whoDidWhat({ signer, action, value, tag, reason }: SignedResolution): string {
  const object = action === "revise" ? undefined : (value ?? tag);
  const act = object === undefined ? action : `${action} ${JSON.stringify(object)}`;
  return `${signer} signed ${act}, because ${JSON.stringify(reason)}.`;
}
