import type { Variant } from "../../../schemas/run.ts";
import type { Elsewhere, Serving } from "../../../schemas/serving.ts";
import { GroundsealError } from "../../base/errors.ts";
import { groupBy, inBatches, plural, uniqueByValue } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { allCases, type Dataset } from "../../dataset/cases.ts";
import { servingOf } from "../models/serving.ts";
import { countedVariants } from "./counted.ts";

const CASES_AT_ONCE = 1000;

/** The counted runs, by default of all variants, whose model was called at another server. */
export async function runsFromElsewhere(
  workspace: Workspace,
  dataset: Dataset,
  variants?: readonly Variant[],
): Promise<Elsewhere[]> {
  const found: Elsewhere[] = [];
  for (const { name, hash, kind } of variants ?? (await countedVariants(workspace, dataset))) {
    if (kind !== "model" && kind !== "command") continue;
    const recorded = await recordedServings(workspace, dataset, hash);
    if (recorded.length === 0) continue;
    const present = await presentServings(workspace, dataset, name);
    for (const [model, ofModel] of groupBy(recorded, (serving) => serving.model)) {
      const servers = present.filter((it) => it.model === model).map(({ server }) => server);
      const [now = null] = servers;
      if (now === null && ofModel.length === 1) continue;
      const others = ofModel.filter(({ server }) => !servers.includes(server));
      found.push(...others.map((other) => ({ kind: "run" as const, name, ...other, now })));
    }
  }
  return found;
}

/** One for each move of a model, however many variants and judges use it. */
export function elsewhereCautions(elsewhere: readonly Elsewhere[] = []): string[] {
  const moves = groupBy(elsewhere, ({ model, server, now }) =>
    now === null
      ? `${server}, and others from elsewhere`
      : `${server}, but ${model} is now at ${now}`,
  );
  return [...moves].map(([move, moved]) => {
    const results = moved.map(({ kind, name, count }) => `${plural(count, kind)} of ${name}`);
    return `From another server: ${results.join(", ")} came from ${move}. One name may hide two models, and all of these count. To have new ones made, change the model's \`id\` or \`reportsAs\`.`;
  });
}

async function recordedServings(
  workspace: Workspace,
  dataset: Dataset,
  variantHash: string,
): Promise<(Serving & { count: number })[]> {
  const store = await workspace.store();
  const tally = new Map<string, Serving & { count: number }>();
  for (const cases of inBatches(allCases(dataset), CASES_AT_ONCE)) {
    const runs = await store.runsOf(dataset.name, cases, [variantHash]);
    const serials = runs.filter(({ counted }) => counted).map(({ serial }) => serial);
    for (const servings of (await store.servings(serials)).values()) {
      for (const serving of uniqueByValue(servings)) {
        const key = JSON.stringify(serving);
        tally.set(key, { ...serving, count: (tally.get(key)?.count ?? 0) + 1 });
      }
    }
  }
  return [...tally.values()];
}

/** None if the variant's file is gone or cannot be read. */
async function presentServings(
  workspace: Workspace,
  { plan }: Dataset,
  name: string,
): Promise<Serving[]> {
  // Every provider's and agent's code comes with it, which imported runs have no use for.
  const { loadAgents } = await import("../agents/load.ts");
  try {
    return (await loadAgents(workspace, [name], plan)).flatMap(({ models }) =>
      models.map(servingOf),
    );
  } catch (error) {
    if (error instanceof GroundsealError) return [];
    throw error;
  }
}
