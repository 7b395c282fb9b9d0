import type { AnswerGroup, Audit, SampledPass } from "../../../schemas/audit.ts";
import type { Environment } from "../../dataset/loading/dataset.ts";
import type { GradedCase, GradingOptions } from "../../grading/grades/grade-cases.ts";
import type { Store } from "../../base/store/store.ts";
import { groupAnswers } from "./answer-groups.ts";
import { coverageCounter } from "./coverage.ts";
import { runsDigester, readVariants, asAuditedRun } from "./runs-digest.ts";
import { passSampler } from "./sample.ts";

/** What the runs have to say about an environment. */
export interface CollectedRuns extends Pick<Audit, "runsDigest" | "coverage" | "panel"> {
  answersByCase: Map<string, AnswerGroup[]>;
  sampledPasses: SampledPass[];
}

export type AuditOptions = Pick<GradingOptions, "onProgress" | "runsModules">;

/** Keeps who answered what as an environment's cases stream past, and none of their runs. */
export interface RunsCollector {
  add: (graded: GradedCase) => void;
  /** The digest is of the runs that were added, even if more arrive meanwhile. */
  close: () => Promise<CollectedRuns>;
}

export async function openRunsCollector(
  store: Store,
  dataset: string,
  environment: Environment,
): Promise<RunsCollector> {
  const variants = await readVariants(store, dataset);
  const answersByCase = new Map<string, AnswerGroup[]>();
  const shared = sharedLists();
  const [digester, counter, sampler] = [
    runsDigester(),
    coverageCounter(),
    passSampler(environment),
  ];
  return {
    add({ placed, runs }) {
      const audited = runs.map((run) =>
        Object.assign(asAuditedRun(run, variants), {
          serial: run.serial,
          hasPassed: run.verdict === "passed",
          grades: run.grades,
          replyBytes: run.outcome === "answered" ? run.outputBytes : undefined,
        }),
      );
      for (const run of audited) digester.add(run);
      counter.addCase(audited);
      sampler.offer(
        placed,
        audited.filter(({ hasPassed }) => hasPassed),
      );
      const answers = groupAnswers(placed.content.truth.criteria, audited);
      for (const group of answers) {
        group.variants = shared(group.variants);
        group.families = shared(group.families);
      }
      answersByCase.set(placed.caseId, answers);
    },
    close: async () => ({
      runsDigest: digester.digest(),
      coverage: counter.coverage(),
      answersByCase,
      sampledPasses: await sampler.read(store),
    }),
  };
}

/** In free text most answers are one variant's alone, so its list of one name is kept only once. */
function sharedLists(): (names: string[]) => string[] {
  const known = new Map<string | undefined, string[]>();
  return (names) => {
    if (names.length !== 1) return names;
    if (!known.has(names[0])) known.set(names[0], names);
    return known.get(names[0]) ?? names;
  };
}
