import type { ImportRunsOptions } from "../runs/options.ts";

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
