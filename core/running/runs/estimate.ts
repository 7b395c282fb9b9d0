import type { Estimate } from "../../../schemas/running.ts";
import type { Agent } from "../agents/agent.ts";
import { allCases, hasEvidence, type Dataset, type Environment } from "../../dataset/cases.ts";
import { costOf, totalCost } from "../models/record.ts";
import type { RunSummary } from "../../base/store.ts";
import { mean, plural, sum } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { readSpend } from "./budget.ts";

/** The guess, until a variant has run: each call adds a reply and a tool's result to the input. */
const GUESS = { callsWithEvidence: 8, firstInput: 500, inputPerCall: 1000, outputPerCall: 300 };
const CHARACTERS_PER_TOKEN = 4;

/** The runs that one variant still has to make in one environment. */
export interface Due {
  environment: Environment;
  runs: number;
}

type Cost = Pick<Estimate["variants"][number], "usd" | "basis">;

export async function estimateRuns(
  workspace: Workspace,
  dataset: Dataset,
  entries: readonly { agent: Agent; due: Due[] }[],
): Promise<Estimate> {
  const store = await workspace.store();
  const states = entries.map(({ agent }) => agent.variant.hash);
  const past =
    entries.length > 0 ? await store.runsOf(dataset.name, allCases(dataset), states) : [];
  const variants: Estimate["variants"] = [];
  for (const { agent, due } of entries) {
    const { parts, ...variant } = agent.variant;
    const own = past.filter(({ variantHash }) => variantHash === variant.hash);
    variants.push({ ...variant, runs: runsIn(due), ...(await costOfRuns(agent, due, own)) });
  }
  return {
    variants,
    runs: runsIn(variants),
    usd: totalCost(variants.map(({ usd }) => usd ?? undefined)) ?? null,
    spend: await readSpend(workspace),
  };
}

async function costOfRuns(agent: Agent, due: Due[], past: RunSummary[]): Promise<Cost> {
  if (runsIn(due) === 0) return { usd: 0, basis: "nothing is left to run" };
  if (agent.models.length === 0) {
    return ["http", "kibana"].includes(agent.variant.kind)
      ? { usd: null, basis: "the service pays for its own calls" }
      : { usd: 0, basis: "it names no model" };
  }
  const counted = past.filter((run) => run.counted).length;
  const spent = totalCost(past.filter((run) => run.counted).map(({ costUsd }) => costUsd));
  if (counted > 0 && spent !== undefined) {
    return { usd: (spent / counted) * runsIn(due), basis: `from its ${plural(counted, "run")}` };
  }
  const guessed = totalCost(await Promise.all(due.map((it) => guess(agent, it))));
  return guessed === undefined
    ? { usd: null, basis: "its model has no price" }
    : { usd: guessed, basis: "a guess from prices, until it has run" };
}

/** At the price of the variant's dearest model. */
async function guess({ models }: Agent, { environment, runs }: Due): Promise<number | undefined> {
  const calls = hasEvidence(environment) ? GUESS.callsWithEvidence : 1;
  const task = mean(environment.cases.map(({ content }) => content.task.input.length));
  const added = (GUESS.inputPerCall * (calls - 1)) / 2;
  const input = Math.ceil(GUESS.firstInput + task / CHARACTERS_PER_TOKEN + added);
  const usage = { input, output: GUESS.outputPerCall };
  const costs = await Promise.all(models.map((model) => costOf(model, usage)));
  return costs.every((cost) => cost !== undefined) ? Math.max(...costs) * calls * runs : undefined;
}

function runsIn(items: readonly { runs: number }[]): number {
  return sum(items.map(({ runs }) => runs));
}
