import type { Criterion } from "../../../schemas/criterion.ts";
import type { Report } from "../../../schemas/report.ts";
import type { Suite as PlannedSuite, SuiteMode } from "../../../schemas/suite.ts";
import type { TaskTools } from "../../running/runs.ts";
import { holdoutSuite } from "./holdout/suite.ts";
import { ruleGenerationSuite } from "./rule-generation/suite.ts";
import type { Suite, SuiteTable } from "./suite.ts";

const SUITES: Record<PlannedSuite["name"], Suite> = {
  secure: { title: "SECURE" },
  "rule-generation": ruleGenerationSuite,
  holdout: holdoutSuite,
};

/** Spelled out, so that the compiler can tell that every check has its row. */
export const SUITE_CHECKS = { ...ruleGenerationSuite.checks, ...holdoutSuite.checks };

const ALL = Object.values(SUITES);

const MODE_MEANINGS: Record<SuiteMode, string> = {
  default: "Its figures can differ from those of the original's scoring.",
  published: "It copies the original's scoring, faults included.",
};

export function describeSuite({ name, mode }: PlannedSuite): string {
  return `Suite: ${SUITES[name].title}, in ${mode} mode. ${MODE_MEANINGS[mode]}`;
}

export function suiteOf(criterion: Criterion): Suite | undefined {
  return ALL.find((suite) => suite.owns?.(criterion));
}

/** By criteria, since a plan's `suite` only labels the dataset. */
export function suitesOf(criteria: readonly Criterion[]): Suite[] {
  return ALL.filter((suite) => criteria.some((criterion) => suite.owns?.(criterion)));
}

export function publishedName(id: string): string {
  return ALL.flatMap((suite) => suite.publishedName?.(id) ?? [])[0] ?? id;
}

export const suiteTools: TaskTools = async (place) => {
  const offered = await Promise.all(ALL.flatMap((suite) => suite.tools?.(place) ?? []));
  return offered.flat();
};

export function suiteTables(report: Report, isPublic = false): SuiteTable[] {
  return ALL.flatMap((suite) => suite.tables?.(report, isPublic) ?? []);
}
