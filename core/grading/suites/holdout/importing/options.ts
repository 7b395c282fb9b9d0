import type { ReadOptions } from "../../../../base/rows/text-file.ts";

export interface ImportHoldoutOptions extends ReadOptions {
  dataset: string;
  /** A folder of rules. */
  feed: string;
  /** Files or folders. `CLASS=PATH` labels all that it holds. */
  corpus: string[];
  labels?: string;
  /** The hits of feed rules that cannot be run here. */
  hits?: string;
  /** The classes that count as true positives, as false positives, and as neither. */
  tp?: string[];
  fp?: string[];
  neither?: string[];
  unlabelled?: "benign" | "unknown";
  table?: string;
  id?: string;
  /** Columns that no agent may see. */
  drop?: string[];
  /** The rules to make cases of. By default, all. */
  holdOut?: string[];
  language?: string;
  sigma?: string;
  clock?: string;
  /** For each case. */
  mutations?: number;
  replace?: boolean;
  onProgress?: (message: string) => void;
}
