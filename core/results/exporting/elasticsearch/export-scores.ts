import type { ScoresExported, ScoreDocument } from "../../../../schemas/elastic.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { Report, VariantResult } from "../../../../schemas/report.ts";
import { loadAgents } from "../../../running/runs.ts";
import { allCases } from "../../../dataset/cases.ts";
import { GroundsealError } from "../../../base/errors.ts";
import {
  gradeCases,
  openForGrading,
  publishedName,
  type GradedCase,
} from "../../../grading/grades.ts";
import { unknownIdsCautions } from "../../scores/discretion.ts";
import { heldBackOf } from "../../scores/held-back.ts";
import { scoreDataset, type ReportOptions } from "../../scores/score.ts";
import { sum } from "../../../base/values.ts";
import { contentKey, jsonLine } from "../../../base/data.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { requireDataStreamName } from "./send-scores.ts";
import type { Grade } from "../../../../schemas/grade.ts";
import { printable } from "../formats/format.ts";

const ID_LENGTH = 16;

const EXPLANATION_LENGTH = 4000;

export interface ScoresExport extends ScoresExported {
  /** That the plan's `heldBack` has an unknown id, if so. */
  cautions: string[];
  /** Each is a `create` action and its document. Made as they are read, so keep the workspace open. */
  entries: AsyncIterable<string>;
}

/** By variant, how many grades it has, and a hash that changes with any of them. */
type Digests = Map<Hash, { grades: number; hash: Hash }>;

/** Verifies and grades as `report` does, so a refusal comes before any document. */
export async function exportScores(
  workspace: Workspace,
  reference: string,
  { dataStream, ...options }: ReportOptions & { dataStream: string },
): Promise<ScoresExport> {
  requireDataStreamName(dataStream);
  const dataset = await openForGrading(workspace, reference, options);
  const { hidden, unknownIds } = await heldBackOf(workspace, dataset);
  const shown = allCases(dataset).filter(({ caseId }) => !hidden.has(caseId));
  const digests: Digests = new Map();
  const { report } = await scoreDataset(workspace, dataset, {
    ...options,
    onCase(graded) {
      if (!hidden.has(graded.placed.caseId)) addToDigests(digests, graded);
    },
  });
  const variants = report.variants.filter(({ hash }) => digests.has(hash));
  const experiments = await Promise.all(
    variants.map((variant) => experimentOf(workspace, report, variant, digests)),
  );
  const graded = gradeCases(workspace, dataset, shown, { runsModules: true });
  return {
    dataset: report.dataset,
    provisional: report.provisional,
    dataStream,
    documents: sum(variants.map(({ hash }) => digests.get(hash)?.grades ?? 0)),
    heldBackCases: hidden.size,
    cautions: unknownIdsCautions(unknownIds),
    variants: experiments.map(({ model, runId, complete }) => ({
      name: model.id,
      runId,
      complete,
    })),
    entries: entriesOf(graded, experiments, dataStream),
  };
}

function addToDigests(digests: Digests, { runs, criterionKeys }: GradedCase): void {
  for (const { variantHash, id, grades } of runs) {
    const before = digests.get(variantHash);
    digests.set(variantHash, {
      grades: (before?.grades ?? 0) + grades.length,
      hash: contentKey("scores", { before: before?.hash, id, criterionKeys, grades }),
    });
  }
}

/** The same grades get the same run id, and any other grades another. */
async function experimentOf(
  workspace: Workspace,
  { dataset, hash, provisional }: Report,
  variant: VariantResult,
  digests: Digests,
): Promise<Experiment & { complete: boolean }> {
  const { name, family, hash: variantHash, complete } = variant;
  const id = contentKey("scores", { hash, variantHash }).slice(0, ID_LENGTH);
  const grades = digests.get(variantHash)?.hash;
  return {
    timestamp: new Date().toISOString(),
    id,
    runId: contentKey("scores", { id, name, provisional, grades }).slice(0, ID_LENGTH),
    variantHash,
    provisional,
    complete,
    isolation: variant.isolation,
    dataset: { id: hash, name: dataset },
    model: { id: name, family, provider: await providerOf(workspace, variant) },
  };
}

/** Only a variant's file tells it, and an imported variant has none. */
async function providerOf(
  workspace: Workspace,
  { name, hash }: VariantResult,
): Promise<string | null> {
  try {
    const [agent] = await loadAgents(workspace, [name]);
    return agent?.variant.hash === hash ? (agent.providers[0] ?? null) : null;
  } catch (error) {
    if (error instanceof GroundsealError) return null;
    throw error;
  }
}

async function* entriesOf(
  cases: AsyncIterable<GradedCase>,
  experiments: readonly Experiment[],
  dataStream: string,
): AsyncGenerator<string> {
  // Counted over the cases that are shown, so that no gap tells where one is held back.
  let index = 0;
  for await (const graded of cases) {
    for (const document of experiments.flatMap((it) => scoreDocuments(it, graded, index))) {
      const { run_id, evaluator } = document;
      const _id = contentKey("scores", [
        run_id,
        evaluator.metadata.run,
        evaluator.metadata.criterion,
      ]);
      yield `${jsonLine({ create: { _index: dataStream, _id } })}\n${jsonLine(document)}\n`;
    }
    index++;
  }
}

/** What all the documents of one variant share. */
interface Experiment {
  timestamp: string;
  id: string;
  runId: string;
  variantHash: Hash;
  provisional: boolean;
  isolation?: VariantResult["isolation"];
  dataset: ScoreDocument["example"]["dataset"];
  model: ScoreDocument["task"]["model"];
}

/** A document for each of the variant's rounds on the case and each criterion, in their order. */
function scoreDocuments(
  experiment: Experiment,
  { placed, runs }: GradedCase,
  index: number,
): ScoreDocument[] {
  const { dataset, model, provisional } = experiment;
  const { caseId, environment, content } = placed;
  const ids = content.truth.criteria.map(({ id }) => id);
  return runs
    .filter(({ variantHash }) => variantHash === experiment.variantHash)
    .flatMap(({ id: run, round, grades }) =>
      grades.map((grade, at) => ({
        "@timestamp": experiment.timestamp,
        run_id: experiment.runId,
        experiment_id: experiment.id,
        example: { id: caseId, index, dataset },
        task: { repetition_index: round - 1, model },
        evaluator: {
          name: publishedName(ids[at] ?? ""),
          ...scoreOf(grade),
          explanation: grade.reason ? printable(grade.reason, EXPLANATION_LENGTH) : null,
          metadata: {
            version: 1,
            provisional,
            ...(experiment.isolation === "none" && { isolated: false }),
            environment,
            run,
            criterion: ids[at] ?? "",
            metrics: grade.metrics,
          },
        },
      })),
    );
}

/**
 * Doubt is never a pass, so an unsettled grade scores 0. Its label tells it from a fail.
 * One that the judge has not given has no score, so that it lowers no mean.
 */
export function scoreOf({
  outcome,
  metrics,
  unjudged,
}: Grade): Pick<ScoreDocument["evaluator"], "score" | "label"> {
  if (outcome === "not-applicable") return { score: null, label: "N/A" };
  if (unjudged) return { score: null, label: outcome };
  return { score: metrics?.score ?? (outcome === "pass" ? 1 : 0), label: outcome };
}
