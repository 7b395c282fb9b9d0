import type { Criterion } from "../../../schemas/criterion.ts";
import type { AnswerCounts } from "../../../schemas/report.ts";
import type { Variant } from "../../../schemas/run.ts";
import type { Dataset } from "../../dataset/cases.ts";
import { groupBy, mean, plural, sum } from "../../base/values.ts";
import type { CaseResult } from "./case-result.ts";
import { scoresOf } from "./columns.ts";
import { passRateOf } from "./rates.ts";
import { openTallier, type CaseMarks, type Tally } from "./tally.ts";
import { count, percent } from "./figures.ts";

export const ANSWER_TITLES = [
  ...["Environment", "Variant", "Pass rate", "Runs", "Passed"],
  ...["Wrong", "Abstained", "Unparsed", "Mean"],
];

export const ANSWER_NOTE =
  "An abstention fails, but is not a wrong answer. One that is no valid answer is unparsed too.";

type Named = Pick<Variant, "name" | "hash">;

export interface AnswerCounter {
  add(environment: string, marks: CaseMarks): void;
  rows(cases: readonly CaseResult[], variants: readonly Named[]): AnswerCounts[];
}

/** Counts replies by environment, for a dataset where passes and fails alone would mislead. */
export function countAnswers(
  dataset: Dataset,
  criteria: readonly Criterion[],
): AnswerCounter | undefined {
  if (!criteria.some(tellsMore)) return undefined;
  const { rounds } = dataset.plan;
  const talliers = new Map(dataset.environments.map(({ name }) => [name, openTallier()]));
  return {
    add(environment, marks) {
      talliers.get(environment)?.add(marks);
    },
    rows: (cases, variants) =>
      [...groupBy(cases, ({ environment }) => environment)].flatMap(([environment, members]) => {
        const tallies = talliers.get(environment)?.close();
        return variants.flatMap(({ name, hash }) => {
          const tally = tallies?.get(hash);
          if (!tally) return [];
          const complete = tally.filled === members.length * rounds && tally.unjudged === 0;
          const passRate = passRateOf(scoresOf(members, hash));
          return { environment, name, hash, complete, passRate, ...countsOf(tally) };
        });
      }),
  };
}

function tellsMore(criterion: Criterion): boolean {
  if (criterion.check === "choice") return criterion.abstain !== undefined;
  return criterion.check === "rouge-l" || criterion.check === "cvss";
}

function countsOf(
  tally: Tally,
): Omit<AnswerCounts, "environment" | "name" | "hash" | "complete" | "passRate"> {
  const { verdicts, wrong, abstained, unparsed } = tally;
  const metrics = [...tally.metrics];
  return {
    ...{ runs: sum(Object.values(verdicts)), passed: verdicts.passed, wrong, abstained, unparsed },
    metrics: Object.fromEntries(metrics.map(([name, means]) => [name, mean(means)])),
    measured: Object.fromEntries(metrics.map(([name, means]) => [name, means.length])),
  };
}

/** The cells after the environment and the variant. Part of the runs gives no rate and no mean. */
export function answerFigures(row: AnswerCounts): string[] {
  const { complete, passRate, runs, passed, wrong, abstained, unparsed, metrics, measured } = row;
  const means = Object.entries(metrics).map(
    ([name, value]) => `${name} ${value.toFixed(4)} over ${plural(measured[name] ?? 0, "case")}`,
  );
  return [
    complete ? percent(passRate) : "incomplete",
    ...[runs, passed, wrong, abstained, unparsed].map(count),
    complete ? means.join(", ") : "",
  ];
}
