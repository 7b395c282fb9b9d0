import type { AnswerGroup, Audit, SampledPass } from "../../../schemas/audit.ts";
import type { Environment, PlacedCase, VerifiedDataset } from "../../dataset/cases.ts";
import { gradeCases, type GradedCase, type GradingOptions } from "../../grading/grades.ts";
import type { Store } from "../../base/store.ts";
import { forgetting, type Workspace } from "../../base/workspace.ts";
import { groupBy } from "../../base/values.ts";
import { countedStore } from "../../running/runs.ts";
import { openCaseMemo } from "../memos/case-memo.ts";
import { groupAnswers, type GradedAuditedRun } from "./answer-groups.ts";
import { readCommitments } from "./commitments.ts";
import { coverageCounter } from "./coverage.ts";
import {
  asAuditedRun,
  authorOf,
  openDigestMemo,
  readDigest,
  readVariants,
  runsDigester,
  type Variants,
} from "./runs-digest.ts";
import { samplePasses } from "./sample.ts";

/** What the runs have to say about an environment. */
export interface CollectedRuns extends Pick<Audit, "runsDigest" | "coverage" | "panel"> {
  /** In the order of the cases. */
  answers: AnswerGroup[][];
  sampledPasses: SampledPass[];
}

export type AuditOptions = Pick<GradingOptions, "onProgress" | "runsModules">;

/** Keeps who answered what as an environment's cases stream past, and none of their runs. */
export interface RunsCollector {
  /** The cases that it has to be given. It remembers the others, and passes over them. */
  wanted: readonly PlacedCase[];
  add: (graded: GradedCase) => Promise<void>;
  /** The digest is of the runs that were tallied, even if more arrive meanwhile. */
  close: () => Promise<CollectedRuns>;
}

/** All that an audit needs of one case's runs. */
interface CaseTally {
  answers: AnswerGroup[];
  /** For each run, its variant's place among those that count. */
  authors: number[];
  hasPass: boolean;
}

export async function openRunsCollector(
  workspace: Workspace,
  dataset: VerifiedDataset,
  environment: Environment,
): Promise<RunsCollector> {
  const setting = { workspace, dataset, environment };
  const store = await countedStore(workspace, dataset);
  const variants = await readVariants(store, dataset.name);
  const hashes = [...variants.keys()];
  const memo = await openCaseMemo<CaseTally>(setting, "answers", { readsRuns: true });
  const digestMemo = await openDigestMemo(setting);
  const wanted = new Set(memo.unknown.map(({ caseId }) => caseId));
  const added = new Map<string, CaseTally>();
  const [shared, digester] = [sharedLists(), runsDigester()];

  async function add(graded: GradedCase): Promise<void> {
    const { placed, runs } = graded;
    if (!wanted.has(placed.caseId)) return;
    const audited = await auditedRuns(store, variants, graded);
    for (const run of audited) digester.add(run);
    const answers = groupAnswers(placed.content.truth.criteria, audited);
    for (const group of answers) {
      group.variants = shared(group.variants);
      group.families = shared(group.families);
    }
    const authors = runs.map(({ variantHash }) => hashes.indexOf(variantHash));
    const hasPass = audited.some(({ hasPassed }) => hasPassed);
    added.set(placed.caseId, memo.set(placed, { answers, authors, hasPass }));
  }

  async function close(): Promise<CollectedRuns> {
    const { cases } = environment;
    const runsDigest = await digestMemo(async () =>
      wanted.size === cases.length ? digester.digest() : readDigest(store, setting),
    );
    if (!(await memo.close())) return collect(forgetting(workspace), dataset, environment);

    const tallies = cases.map(({ caseId }, at) => memo.known[at] ?? added.get(caseId));
    const counter = coverageCounter();
    for (const [tally, { length }] of groupBy(tallies, (one) => one)) {
      const authors = (tally?.authors ?? []).map((at) => authorOf(hashes[at] ?? "", variants));
      counter.addCases(authors, length);
    }
    const passed = cases.filter((_, at) => tallies[at]?.hasPass);
    return {
      runsDigest,
      coverage: counter.coverage(),
      answers: tallies.map((tally) => tally?.answers ?? []),
      sampledPasses: await samplePasses(workspace, dataset, environment, passed),
    };
  }
  return { wanted: memo.unknown, add, close };
}

async function collect(
  workspace: Workspace,
  dataset: VerifiedDataset,
  environment: Environment,
): Promise<CollectedRuns> {
  const { wanted, add, close } = await openRunsCollector(workspace, dataset, environment);
  for await (const graded of gradeCases(workspace, dataset, wanted)) await add(graded);
  return close();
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
