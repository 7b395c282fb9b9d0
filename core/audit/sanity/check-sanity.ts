import { setImmediate } from "node:timers/promises";
import type { Sanity, SanityReport, Weakness } from "../../../schemas/sanity.ts";
import {
  namedOrAllEnvironments,
  type Environment,
  type PlacedCase,
  type VerifiedDataset,
} from "../../dataset/cases.ts";
import { findDialect } from "../../environments/evidence.ts";
import { withResources } from "../../grading/checks.ts";
import { openForGrading, type GradingOptions } from "../../grading/grades.ts";
import { groupBy, inBatches } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { badAnswers, badSuiteAgents, constantAnswer } from "./bad-answers.ts";
import { badRules } from "./bad-rules.ts";
import { leaksInEvidence, leaksInTasks } from "./leaks.ts";
import { inversion, matchupsOf } from "./matchups.ts";
import { missingNoise } from "./noise.ts";

const CASES_AT_ONCE = 200;

const WITHOUT_TABLES: Sanity["notChecked"] = [
  { check: "leak-in-evidence", reason: "A simulator has no tables to search." },
  { check: "no-noise", reason: "A simulator has no events to count." },
];

/** Tests the test. It records no run, and calls no agent, judge or model. */
export async function checkSanity(
  workspace: Workspace,
  dataset: VerifiedDataset,
  environment: Environment,
  { onProgress }: Pick<GradingOptions, "onProgress"> = {},
): Promise<Sanity> {
  const { cases } = environment;
  const matchups = await matchupsOf(workspace, dataset, environment);
  const weaknesses: Weakness[] = [
    ...matchups.flatMap(inversion),
    ...constantAnswer(cases),
    ...leaksInTasks(cases),
  ];
  await withResources(async (resources) => {
    const ground = { workspace, dataset, environment, resources, runsModules: true };
    for (const leak of await leaksInEvidence(ground)) weaknesses.push(leak);
    for (const batch of inBatches(cases, CASES_AT_ONCE)) {
      for (const placed of batch) {
        for (const check of [badAnswers, badRules, badSuiteAgents, missingNoise]) {
          weaknesses.push(...(await check({ ...ground, placed })));
        }
      }
      // The checks of a key never wait, so without this no heartbeat would get a turn.
      onProgress?.(cases.length, cases.length);
      await setImmediate();
    }
  });
  const repeats = repeatedTasks(cases);
  return {
    matchups,
    weaknesses,
    ...(repeats.length > 0 && { repeats }),
    ...(!findDialect(environment.definition) && { notChecked: WITHOUT_TABLES }),
  };
}

/** The ids of cases that set the same task, a group for each. Such a task weighs more in a score. */
function repeatedTasks(cases: readonly PlacedCase[]): string[][] {
  const originals = cases.filter(({ content }) => content.twinOf === undefined);
  return [...groupBy(originals, ({ taskHash }) => taskHash).values()]
    .filter((alike) => alike.length > 1)
    .map((alike) => alike.map(({ caseId }) => caseId));
}

/** Checks the files as they are now, so that a fix can be tried at once. It writes no record. */
export async function sanityReport(
  workspace: Workspace,
  reference: string,
  options: { environment?: string } = {},
): Promise<SanityReport> {
  const dataset = await openForGrading(workspace, reference, { provisional: true });
  const chosen = namedOrAllEnvironments(dataset, options.environment);
  const environments: SanityReport["environments"] = [];
  for (const environment of chosen) {
    const sanity = await checkSanity(workspace, dataset, environment);
    environments.push({ name: environment.name, cases: environment.cases.length, ...sanity });
  }
  const met = environments.every(({ weaknesses }) => weaknesses.length === 0);
  return { dataset: dataset.name, hash: dataset.snapshot.hash, met, environments };
}
