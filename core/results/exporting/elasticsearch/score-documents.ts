import type { Case } from "../../../../schemas/case.ts";
import type { ScoreDocument } from "../../../../schemas/elastic.ts";
import type { Grade } from "../../../../schemas/grade.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { GradedCase } from "../../../grading/grades/grade-cases.ts";
import { printable } from "../formats/format.ts";
import { publishedName } from "../../../grading/suites/index.ts";

const EXPLANATION_LENGTH = 4000;

/** What all the documents of one variant share. */
export interface Experiment {
  timestamp: string;
  id: string;
  runId: string;
  variantHash: Hash;
  provisional: boolean;
  dataset: ScoreDocument["example"]["dataset"];
  model: ScoreDocument["task"]["model"];
}

/** A document for each of the variant's rounds on the case and each criterion, in their order. */
export function scoreDocuments(
  experiment: Experiment,
  { placed, runs }: GradedCase,
  index: number,
): ScoreDocument[] {
  const { dataset, model, provisional } = experiment;
  const { caseId, environment, content } = placed;
  return runs
    .filter(({ variantHash }) => variantHash === experiment.variantHash)
    .flatMap(({ id: run, round, grades }) =>
      withCriteria(grades, content).map(({ criterion, grade }) => ({
        "@timestamp": experiment.timestamp,
        run_id: experiment.runId,
        experiment_id: experiment.id,
        example: { id: caseId, index, dataset },
        task: { repetition_index: round - 1, model },
        evaluator: {
          name: publishedName(criterion),
          ...scoreOf(grade),
          explanation: grade.reason ? printable(grade.reason, EXPLANATION_LENGTH) : null,
          metadata: {
            version: 1,
            provisional,
            environment,
            run,
            criterion,
            metrics: grade.metrics,
          },
        },
      })),
    );
}

function withCriteria(
  grades: readonly Grade[],
  { truth }: Case,
): { criterion: string; grade: Grade }[] {
  return grades.map((grade, position) => ({
    criterion: truth.criteria[position]?.id ?? "",
    grade,
  }));
}

/** Doubt is never a pass, so an unsettled grade scores 0. Its label tells it from a fail. */
export function scoreOf({
  outcome,
  metrics,
}: Grade): Pick<ScoreDocument["evaluator"], "score" | "label"> {
  if (outcome === "not-applicable") return { score: null, label: "N/A" };
  return { score: metrics?.score ?? (outcome === "pass" ? 1 : 0), label: outcome };
}
