import { isScored, withResources, type Setting } from "../../grading/checks.ts";
import type { Matchup, Sanity, SanityReport, Weakness } from "../../../schemas/sanity.ts";
import {
  namedOrAllEnvironments,
  sameTasks,
  type Environment,
  type VerifiedDataset,
} from "../../dataset/cases.ts";
import { findDialect } from "../../environments/evidence.ts";
import { gradeCases, openForGrading, type GradingOptions } from "../../grading/grades.ts";
import { mean, plural } from "../../base/values.ts";
import { forgetting, type Workspace } from "../../base/workspace.ts";
import { badAnswers, badSuiteAgents, constantAnswer } from "./bad-answers.ts";
import { badRules } from "./bad-rules.ts";
import { lazyAgents } from "./lazy-agents.ts";
import { leaksInEvidence, leaksInTasks, readTask, type TaskReading } from "./leaks.ts";
import { mapCases, openCaseMemo } from "../memos/case-memo.ts";
import { looseChecks, looseWarnings } from "./loose-checks.ts";
import { missingNoise } from "./noise.ts";
import { newestAudit } from "../../base/records.ts";
import { countedStore } from "../../running/runs.ts";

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
  const isStrict = dataset.plan.gates.looseChecks === "refuse";
  const { leaks, found } = await withResources(async (resources) => {
    const ground = { workspace, dataset, environment, resources, runsModules: true };
    return {
      leaks: await leaksInEvidence(ground),
      found: await mapCases(
        ground,
        "sanity",
        (placed) => checkCase({ ...ground, placed }),
        () => onProgress?.(cases.length, cases.length),
      ),
    };
  });
  const failing = found.filter(({ bad, lazy }) => bad.length + lazy.length > 0);
  const weaknesses: Weakness[] = [
    ...matchups.flatMap(inversion),
    ...(await constantAnswer({ workspace, dataset, environment })),
    ...leaksInTasks(cases, found),
    ...(isStrict ? looseChecks(cases) : []),
    ...leaks,
    ...failing.flatMap(({ bad, lazy }) => (isStrict ? [...bad, ...lazy] : bad)),
  ];
  const warnings = isStrict ? [] : failing.flatMap(({ lazy }) => lazy);
  // Such a task weighs more in a score.
  const repeats = sameTasks(cases).map((alike) => alike.map(({ caseId }) => caseId));
  return {
    matchups,
    weaknesses,
    ...(warnings.length > 0 && { warnings }),
    ...(repeats.length > 0 && { repeats }),
    ...(!findDialect(environment.definition) && { notChecked: WITHOUT_TABLES }),
  };
}

/** What one case shows by itself. */
interface CaseSanity extends TaskReading {
  bad: Weakness[];
  lazy: Weakness[];
}

async function checkCase(setting: Setting): Promise<CaseSanity> {
  const bad: Weakness[] = [];
  for (const check of [badAnswers, badRules, badSuiteAgents, missingNoise])
    bad.push(...(await check(setting)));
  return { bad, lazy: await lazyAgents(setting), ...readTask(setting.placed.content) };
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
    const { name, cases } = environment;
    const warnings = looseWarnings(dataset.plan.gates, cases, sanity);
    environments.push({
      name,
      cases: cases.length,
      ...sanity,
      ...(warnings.length > 0 && { warnings }),
    });
  }
  const met = environments.every(({ weaknesses }) => weaknesses.length === 0);
  return { dataset: dataset.name, hash: dataset.snapshot.hash, met, environments };
}

const SIGNIFICANCE = 0.05;

/** Each pair that the plan ranks. In a clone, which has no runs, the previous audit speaks for them. */
export async function matchupsOf(
  workspace: Workspace,
  dataset: VerifiedDataset,
  environment: Environment,
): Promise<Matchup[]> {
  const matchups = Object.entries(dataset.plan.gates.stronger ?? {}).flatMap(([stronger, others]) =>
    others.map((weaker) => ({ stronger, weaker, cases: 0, won: 0, lost: 0 })),
  );
  if (matchups.length === 0) return [];
  const store = await countedStore(workspace, dataset);
  const caseIds = environment.cases.map(({ caseId }) => caseId);
  if (!(await store.hasRuns(dataset.name, caseIds))) {
    const previous = await newestAudit(workspace, dataset.name, environment.name);
    return matchups.map(
      (pair) =>
        previous?.sanity?.matchups.find(
          ({ stronger, weaker }) => stronger === pair.stronger && weaker === pair.weaker,
        ) ?? pair,
    );
  }

  const names = new Map((await store.variants(dataset.name)).map(({ hash, name }) => [hash, name]));
  const memo = await openCaseMemo<Leads>({ workspace, dataset, environment }, "matchups", {
    readsRuns: true,
  });
  const all = memo.known.filter((known) => known !== undefined);
  const graded = gradeCases(workspace, dataset, memo.unknown, { runsModules: true });
  for await (const { placed, runs } of graded) {
    // Doubt is never a pass: an unsettled run counts against its variant, as in every pass rate.
    const scored = runs.filter(isScored);
    const scoresOf = (name: string): number[] =>
      scored
        .filter(({ variantHash }) => names.get(variantHash) === name)
        .map(({ verdict }) => Number(verdict === "passed"));
    const leads = matchups.map(({ stronger, weaker }) => {
      const [strong, weak] = [scoresOf(stronger), scoresOf(weaker)];
      return strong.length > 0 && weak.length > 0 ? Math.sign(mean(strong) - mean(weak)) : null;
    });
    all.push(memo.set(placed, leads));
  }
  if (!(await memo.close())) return matchupsOf(forgetting(workspace), dataset, environment);
  return matchups.map((pair, at) => {
    const count = (...signs: number[]): number =>
      all.filter((leads) => signs.includes(leads[at] ?? NaN)).length;
    return { ...pair, cases: count(1, 0, -1), won: count(1), lost: count(-1) };
  });
}

/** On one case, for each pair, the sign of the stronger's lead. Null unless both have a verdict. */
type Leads = (number | null)[];

/** A pair that could not be compared is reported too, or a mistyped name would meet the gate. */
export function inversion({ stronger, weaker, cases, won, lost }: Matchup): Weakness[] {
  if (cases > 0 && chanceOfAtMost(won, won + lost) >= SIGNIFICANCE) return [];
  const finding =
    cases === 0
      ? "no case has a verdict for both"
      : `it does worse on ${plural(lost, "case")} and better on ${won}`;
  const reason = `The plan calls ${stronger} stronger than ${weaker}, but ${finding}.`;
  return [{ check: "inverted-variants", case: null, reason }];
}

/** The one-sided sign test: so few heads in so many fair tosses. Logarithms keep it from underflow. */
function chanceOfAtMost(heads: number, tosses: number): number {
  let chance = 0;
  let logTerm = -tosses * Math.LN2;
  for (let count = 0; count <= heads; count++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log((tosses - count) / (count + 1));
  }
  return chance;
}
