import type { Variant } from "../../../schemas/run.ts";
import type { Dataset } from "../../dataset/loading/dataset.ts";
import { GroundsealError } from "../../base/errors.ts";
import { unique } from "../../base/system/collections.ts";
import { shortHash } from "../../base/system/hash.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { countedVariants } from "../../running/runs/counted.ts";

/** `NAME` is a variant as it is now, and `NAME@HASH` the state whose hash begins with HASH. */
export async function findState(
  workspace: Workspace,
  opened: Dataset,
  label: string,
): Promise<Variant> {
  const dataset = opened.name;
  const current = await countedVariants(workspace, opened);
  // An imported name may itself hold an @.
  const exact = current.find(({ name }) => name === label);
  if (exact) return exact;

  const [, name = label, prefix = ""] = /^(.+)@([^@]+)$/.exec(label) ?? [];
  const stored = await (await workspace.store()).variantStates(dataset);
  const byHash = new Map([...stored, ...current].map((state) => [state.hash, state]));
  const states = [...byHash.values()].filter((state) => state.name === name);
  if (states.length === 0) throw noSuchVariant(dataset, label, current);
  const [match, rival] = states.filter(({ hash }) => hash.startsWith(prefix.toLowerCase()));
  if (match && !rival) return match;

  const known = states.map(({ hash }) => {
    const mark = current.some((variant) => variant.hash === hash) ? " (current)" : "";
    return `${name}@${shortHash(hash)}${mark}`;
  });
  throw new GroundsealError(
    match ? "usage" : "not-found",
    `${name} has ${match ? "more than one" : "no"} state on ${dataset} whose hash begins with ${prefix}.`,
    `Its states, oldest first: ${known.join(", ")}.`,
  );
}

/** Which of the parts that make up a variant's hash differ. An imported variant has none to show. */
export function changedParts(first: Variant, second: Variant): string[] | null {
  if (!first.parts || !second.parts) return null;
  const [before, after] = [withHarness(first), withHarness(second)];
  return unique([...Object.keys(before), ...Object.keys(after)]).filter(
    (part) => before[part] !== after[part],
  );
}

function withHarness({ parts, kind }: Variant): Record<string, string> {
  return { ...parts, harness: kind };
}

function noSuchVariant(dataset: string, label: string, known: readonly Variant[]): GroundsealError {
  return new GroundsealError(
    "not-found",
    `${dataset} has no runs by a variant called ${JSON.stringify(label)}.`,
    known.length > 0
      ? `Choose one of: ${known.map(({ name }) => name).join(", ")}.`
      : `Make some with \`groundseal run ${dataset}\`, or import them with \`groundseal import runs\`.`,
  );
}
