import type { HoldoutReport, RuleFigures, SideBySide } from "../../../../schemas/holdout.ts";
import type { LabelMeaning } from "../../../../schemas/labels.ts";
import type { Variant } from "../../../../schemas/run.ts";
import { environmentNamed, type Dataset } from "../../../dataset/cases.ts";
import { mean, sum, unique } from "../../../base/values.ts";
import { NO_RULE } from "./check.ts";
import { costToPass, totalCost } from "./formulas.ts";
import { CLASS_PREFIX, measureRule, type Metrics } from "./measure-rule.ts";
import { truthOf } from "./truth.ts";
import type { CaseGrades, SuiteCounter } from "../suite.ts";

interface RunMetrics {
  variantHash: string;
  costUsd: number | undefined;
  metrics: Metrics;
}

interface CaseMetrics {
  expert: Metrics;
  runs: RunMetrics[];
}

export function holdoutCounter(dataset: Dataset): SuiteCounter {
  const cases: CaseGrades[] = [];
  return {
    add(graded) {
      const { criteria } = graded.placed.content.truth;
      if (criteria.some(({ check }) => check === "holdout")) cases.push(graded);
    },
    fields: async (variants, heldBack) => ({
      holdout: await holdoutReport(dataset, cases, variants, heldBack),
    }),
  };
}

/** Sets each variant's rules beside the expert's, case by case and over all. */
async function holdoutReport(
  dataset: Dataset,
  graded: readonly CaseGrades[],
  variants: readonly Pick<Variant, "name" | "hash">[],
  heldBack: ReadonlySet<string>,
): Promise<HoldoutReport> {
  const classes = new Map<string, LabelMeaning>();
  const byCaseId = new Map<string, CaseMetrics>();
  for (const { placed, runs } of graded) {
    const { criteria } = placed.content.truth;
    const criterion = criteria.find((one) => one.check === "holdout");
    if (!criterion) continue;
    const truth = await truthOf(dataset.snapshot, environmentNamed(dataset, placed.environment));
    for (const [name, meaning] of truth.classes) classes.set(name, meaning);
    const expert = truth.expert(criterion.rule);
    byCaseId.set(placed.caseId, {
      expert: await measureRule(truth, expert, expert),
      runs: runs.map(({ variantHash, costUsd, grades }) => ({
        variantHash,
        costUsd,
        metrics: grades[criteria.indexOf(criterion)]?.metrics ?? NO_RULE,
      })),
    });
  }
  return {
    classes: Object.fromEntries(classes),
    overall: sideBySide([...byCaseId.values()], variants),
    cases: [...byCaseId]
      .filter(([id]) => !heldBack.has(id))
      .map(([id, one]) => ({ case: id, ...sideBySide([one], variants) })),
  };
}

function sideBySide(
  cases: readonly CaseMetrics[],
  variants: readonly Pick<Variant, "name" | "hash">[],
): SideBySide {
  const experts = meansOf(cases.map(({ expert }) => expert));
  return {
    expert: { ...figuresOf(experts), ...costsOf([]) },
    variants: variants.flatMap(({ name, hash }) => {
      const byCase = cases.map(({ runs }) => runs.filter((it) => it.variantHash === hash));
      const all = byCase.flat();
      if (all.length === 0) return [];
      const means = meansOf(byCase.map((runs) => meansOf(runs.map(metricsOf(experts)))));
      const scored = all.filter(({ metrics }) => "score" in metrics).length;
      return { name, hash, runs: all.length, scored, ...figuresOf(means), ...costsOf(all) };
    }),
  };
}

/** A run with no usable rule caught no mutated attack, wherever there were any to catch. */
function metricsOf(expert: Metrics): (run: RunMetrics) => Metrics {
  return ({ metrics }) =>
    metrics.valid === 0 && "mutationRecall" in expert ? { ...metrics, mutationRecall: 0 } : metrics;
}

/** Each figure's mean, over those that have it. */
function meansOf(all: readonly Metrics[]): Metrics {
  const names = unique(all.flatMap((metrics) => Object.keys(metrics)));
  return Object.fromEntries(
    names.map((name) => [name, mean(all.flatMap((metrics) => metrics[name] ?? []))]),
  );
}

type Costs = Pick<RuleFigures, "costToPassUsd" | "totalCostUsd">;

function figuresOf(metrics: Metrics): Omit<RuleFigures, keyof Costs> {
  const byClass = Object.entries(metrics)
    .filter(([name]) => name.startsWith(CLASS_PREFIX))
    .map(([name, hits]) => [name.slice(CLASS_PREFIX.length), hits] as const);
  return {
    hits: metrics.hits ?? null,
    truePositives: metrics.truePositives ?? null,
    falsePositives: metrics.falsePositives ?? null,
    uniqueTruePositives: metrics.uniqueTruePositives ?? null,
    score: metrics.score ?? null,
    recall: metrics.recall ?? null,
    overlap: metrics.overlap ?? null,
    attempts: metrics.attempts ?? null,
    brittleness: metrics.brittleness ?? null,
    mutationRecall: metrics.mutationRecall ?? null,
    hitsByClass: Object.fromEntries(byClass),
  };
}

/** A run has at most one valid attempt, its last. With no record of calls, it is one attempt. */
function costsOf(runs: readonly RunMetrics[]): Costs {
  const costs = runs.flatMap(({ costUsd, metrics }) => ("valid" in metrics ? (costUsd ?? []) : []));
  if (costs.length === 0 || costs.length < runs.length) {
    return { costToPassUsd: null, totalCostUsd: null };
  }
  const attemptsIn = (some: readonly RunMetrics[]): number[] =>
    some.map((it) => it.metrics.attempts ?? 1);
  const valid = runs.filter(({ metrics }) => metrics.valid === 1);
  const attempts = sum(attemptsIn(runs));
  const perAttempt = sum(costs) / attempts;
  return {
    costToPassUsd: costToPass(perAttempt, valid.length / attempts) ?? null,
    totalCostUsd: valid.length === 0 ? null : totalCost(perAttempt, mean(attemptsIn(valid))),
  };
}
