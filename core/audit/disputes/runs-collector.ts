import type { AnswerGroup, Audit, Coverage, SampledPass } from "../../../schemas/audit.ts";
import type { Environment } from "../../dataset/cases.ts";
import type { GradedCase, GradingOptions } from "../../grading/grades.ts";
import type { Store } from "../../base/store.ts";
import { groupBy } from "../../base/values.ts";
import { compareBytewise } from "../../base/system.ts";
import { groupAnswers, type GradedAuditedRun } from "./answer-groups.ts";
import { readCommitments } from "./commitments.ts";
import {
  asAuditedRun,
  readVariants,
  runsDigester,
  type AuditedRun,
  type Variants,
} from "./runs-digest.ts";
import { passSampler } from "./sample.ts";

/** What the runs have to say about an environment. */
export interface CollectedRuns extends Pick<Audit, "runsDigest" | "coverage" | "panel"> {
  answersByCase: Map<string, AnswerGroup[]>;
  sampledPasses: SampledPass[];
}

export type AuditOptions = Pick<GradingOptions, "onProgress" | "runsModules">;

/** Keeps who answered what as an environment's cases stream past, and none of their runs. */
export interface RunsCollector {
  add: (graded: GradedCase) => Promise<void>;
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
    async add({ placed, runs }) {
      const audited = await auditedRuns(store, variants, { placed, runs });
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

export async function auditedRuns(
  store: Store,
  variants: Variants,
  { placed, runs }: Pick<GradedCase, "placed" | "runs">,
): Promise<(GradedAuditedRun & { serial: number; hasPassed: boolean })[]> {
  const commitments = await readCommitments(store, placed.content, runs);
  return runs.map((run) =>
    Object.assign(asAuditedRun(run, variants), {
      serial: run.serial,
      hasPassed: run.verdict === "passed",
      grades: run.grades,
      commitments: commitments.map((bySerial) => bySerial.get(run.serial)),
      replyBytes: run.outcome === "answered" ? run.outputBytes : undefined,
    }),
  );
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

interface VariantCount {
  first: AuditedRun;
  runs: number;
  /** The cases that it has a run on. */
  cases: number;
  /** The fewest runs that it has on any of those. */
  rounds: number;
}

interface CoverageCounter {
  /** Takes every case, tried or not, and keeps none of its runs. */
  addCase(runs: readonly AuditedRun[]): void;
  coverage(): Coverage;
}

function coverageCounter(): CoverageCounter {
  const variants = new Map<string, VariantCount>();
  const families = new Set<string>();
  const total = { cases: 0, runs: 0 };
  let fewestFamilies: number | undefined;
  return {
    addCase(runs) {
      total.cases += 1;
      total.runs += runs.length;
      const present = new Set(runs.map(({ family }) => family));
      for (const family of present) families.add(family);
      fewestFamilies = Math.min(fewestFamilies ?? Infinity, present.size);
      for (const [name, own] of groupBy(runs, ({ variant }) => variant)) {
        const { first = own[0], runs = 0, cases = 0, rounds = Infinity } = variants.get(name) ?? {};
        if (!first) continue;
        variants.set(name, {
          first,
          runs: runs + own.length,
          cases: cases + 1,
          rounds: Math.min(rounds, own.length),
        });
      }
    },
    coverage: () => ({
      ...total,
      families: [...families].sort(),
      fewestFamilies: fewestFamilies ?? 0,
      variants: [...variants]
        .sort(([left], [right]) => compareBytewise(left, right))
        .map(([name, { first, runs, cases, rounds }]) => ({
          name,
          ...(first.state && { hash: first.state }),
          family: first.family,
          runs,
          rounds: cases === total.cases ? rounds : 0,
        })),
    }),
  };
}

/** `runsByCase` has a list for every case, tried or not. */
export function coverageOf(runsByCase: readonly (readonly AuditedRun[])[]): Coverage {
  const counter = coverageCounter();
  for (const runs of runsByCase) counter.addCase(runs);
  return counter.coverage();
}
