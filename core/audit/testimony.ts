import type { AnswerGroup, Audit, SampledPass } from "../../schemas/audit.ts";
import type { Environment, VerifiedDataset } from "../dataset/dataset.ts";
import { gradeCases, type GradingOptions } from "../grading/grade-cases.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { groupAnswers } from "./answer-groups.ts";
import { coverageOf } from "./coverage.ts";
import { digestOf, readVariants, witnessOf, type Witness } from "./runs-digest.ts";
import { samplePasses, type CasePasses } from "./sample.ts";

/** What the runs have to say about an environment. */
export interface Testimony extends Pick<Audit, "runsDigest" | "coverage" | "panel"> {
  answersByCase: Map<string, AnswerGroup[]>;
  sampledPasses: SampledPass[];
}

export type AuditOptions = Pick<GradingOptions, "onProgress" | "runsModules">;

/** The digest is of the runs that were read, even if more arrive meanwhile. */
export async function hearRuns(
  workspace: Workspace,
  dataset: VerifiedDataset,
  environment: Environment,
  { onProgress, runsModules }: AuditOptions,
): Promise<Testimony> {
  const store = await workspace.store();
  const variants = await readVariants(store, dataset.name);
  const answersByCase = new Map<string, AnswerGroup[]>();
  const runsByCase: Witness[][] = [];
  const passesByCase: CasePasses[] = [];
  const gradedCases = gradeCases(workspace, dataset, environment.cases, {
    onProgress,
    runsModules,
  });
  for await (const { placed, runs } of gradedCases) {
    runsByCase.push(runs.map((run) => witnessOf(run, variants)));
    const graded = runs.map((run) => ({
      ...witnessOf(run, variants),
      grades: run.grades,
      replyBytes: run.outcome === "answered" ? run.outputBytes : undefined,
    }));
    const passes = runs
      .filter(({ verdict }) => verdict === "passed")
      .map((run) => ({ ...witnessOf(run, variants), serial: run.serial }));
    passesByCase.push({ placed, passes });
    answersByCase.set(placed.caseId, groupAnswers(placed.content.truth.criteria, graded));
  }
  return {
    runsDigest: digestOf(runsByCase.flat()),
    coverage: coverageOf(runsByCase),
    answersByCase,
    sampledPasses: await samplePasses(store, environment, passesByCase),
  };
}
