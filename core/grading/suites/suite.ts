import type { Criterion } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import type { Report, VariantResult } from "../../../schemas/report.ts";
import type { Weakness } from "../../../schemas/sanity.ts";
import type { SuiteMode } from "../../../schemas/suite.ts";
import type { RunSummary } from "../../base/store.ts";
import type { Dataset, PlacedCase } from "../../dataset/cases.ts";
import type { TaskTools } from "../../running/runs.ts";
import type { CheckTable, Setting } from "../criteria/run-check.ts";

/**
 * What a published suite adds to the common machinery. Every command that opens a dataset loads
 * the table of suites, so a suite imports its heavy parts only when they are called.
 */
export interface Suite {
  /** As a report names it. */
  title: string;
  checks?: Partial<CheckTable>;
  /** Whether a criterion is one of its own. `badAgents` and `counter` run only where some are. */
  owns?(criterion: Criterion): boolean;
  /** The mode that a criterion of its own scores in. */
  modeOf?(criterion: Criterion): SuiteMode | undefined;
  /** What the original calls the criterion with this id. */
  publishedName?(id: string): string | undefined;
  /** The numbers of its different criteria have no mean together. */
  scoresApart?: boolean;
  tools?: TaskTools;
  /** Tries replies that understand nothing on a case, and tells which of them pass. */
  badAgents?(setting: Setting, grade: GradeReply): Promise<Weakness[]>;
  counter?(dataset: Dataset): Promise<SuiteCounter>;
  /** Shows what its counter added to a report. A public report names no case. */
  tables?(report: Report, isPublic: boolean): SuiteTable[];
}

export type GradeReply = (criterion: Criterion, reply: string) => Promise<Grade>;

export interface CaseGrades {
  placed: PlacedCase;
  /** Each run's grades are in the order of the case's criteria. */
  runs: readonly (RunSummary & { grades: readonly Grade[] })[];
}

/** Sees every case as it streams past, and then gives the suite's fields of the report. */
export interface SuiteCounter {
  add(graded: CaseGrades): void;
  fields(
    variants: readonly VariantResult[],
    heldBack: ReadonlySet<string>,
  ): Partial<Report> | Promise<Partial<Report>>;
}

/** For the terminal and the page alike. */
export interface SuiteTable {
  title: string;
  explanation: string;
  columns: string[];
  /** Rows that follow each other in one group are shown together. */
  rows: { group?: string; cells: string[] }[];
  /** The column from which on all hold plain numbers, if any. */
  numbersFrom?: number;
  /** It holds the means of the runs' metrics, so that they need no other table. */
  showsMetrics?: boolean;
}
