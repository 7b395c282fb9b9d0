import type { ReadOptions } from "../../base/reading.ts";

export interface ImportCasesOptions extends ReadOptions {
  file: string;
  dataset: string;

  /** The column of ids. By default `id`, or the row number from 1 if there is no such column. */
  id?: string;
  idPrefix?: string;
  /** The column of tasks, or several to join. By default `input`. */
  input?: string | readonly string[];
  /** Columns of options, or one column that holds them all, to append to the task as `A. …`, `B. …`. */
  optionColumns?: readonly string[];
  /** The column of keys. By default `expected`. */
  expected?: string;
  /** Keys that are whole numbers are places among the options, and this is the first. */
  indexBase?: 0 | 1;
  /** Columns of other right answers. */
  acceptColumns?: readonly string[];
  typeColumn?: string;

  /** By default `default`. */
  environment?: string;
  environmentColumn?: string;

  /** By default `exact`, or the check that `pattern`, `tolerance` or `choices` belongs to. */
  check?: string;
  pattern?: string;
  tolerance?: number;
  choices?: readonly string[];
  abstain?: string;
  threshold?: number;
  field?: string;
  caseSensitive?: boolean;
  /** What the judge decides of every case. By default, that the answer agrees with the key. */
  criterion?: string;
  /** The column of each case's own criterion. */
  criterionColumn?: string;
  /** For a plan that has no judge yet. By default, the workspace's only one. */
  judge?: string;

  /** Overwrite cases that have the same id and other content. */
  replace?: boolean;

  /** Called now and then with the number of rows read so far. */
  onProgress?: (rows: number) => void;
}
