import type { ReadOptions } from "../../base/reading.ts";

export interface ImportRunsOptions extends ReadOptions {
  file: string;
  dataset: string;

  /** The column of case ids. By default `case`, `caseId` or `id`. */
  caseColumn?: string;
  /** Put before each case id, as it was when the cases were imported. */
  idPrefix?: string;
  /** The column of outputs in long form. By default `output`. */
  outputColumn?: string;
  /** The variant of rows that name none, in long form. */
  variant?: string;
  /** The round of rows that name none. By default 1. */
  round?: number;
  /** Families by variant. They overrule the file's, and correct those already stored. */
  families?: ReadonlyMap<string, string>;

  /** The file has a column for each variant. */
  wide?: boolean;
  /** Columns of a wide file that are not variants. */
  ignore?: readonly string[];
  /** Take an empty cell of a wide file as a run with no answer, rather than as no run. */
  countEmpty?: boolean;
  /** Join a long file by row, as a wide one is when it has no column of case ids. */
  byRow?: boolean;
  /** The file of cases that the rows follow, when the dataset has several. */
  rowsOf?: string;

  /** The outputs answer the tasks as they are now, even those that an earlier task got too. */
  rebind?: boolean;

  /** Called now and then with the number of rows read so far. */
  onProgress?: (rows: number) => void;
}

type Shared = "dataset" | "idPrefix" | "families" | "rebind" | "onProgress";

export interface ImportLogsOptions extends Pick<ImportRunsOptions, Shared> {
  files: readonly string[];
  /** In place of the log's own, which is mostly just a model's name. */
  variant?: string;
  /** What the logs' first round counts as. Later rounds follow it. */
  round?: number;
  /** The case of runs that find none by their id or their task. */
  forCase?: string;
  /** Count runs that were asked something other than their case's task. */
  acceptOtherTasks?: boolean;
  /** Add the logs' cases to the dataset, which is made if need be. */
  withCases?: boolean;
  /** For those cases, in place of the check that matches the logs' scorer. */
  check?: string;
  /** For cases that a judge decides. By default the plan's, or the workspace's only one. */
  judge?: string;
}

export const LOG_OPTIONS = ["forCase", "acceptOtherTasks", "withCases", "check", "judge"] as const;
