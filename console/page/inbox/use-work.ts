import type { Failure } from "../../../schemas/error.ts";
import { useRead } from "../api.ts";

interface WorkInHand {
  isRunning: boolean;
  isElsewhere: boolean;
  failure: Failure | null;
  progress: string | null;
}

/** A dataset's work, whoever started it. The shell's polling keeps it fresh. */
export function useWork(dataset: string): WorkInHand {
  const { work = [], activity } = useRead("GET /api/revision", {}).data ?? {};
  const {
    isRunning = false,
    isElsewhere = false,
    failure = null,
  } = work.find((it) => it.dataset === dataset) ?? {};
  // The line does not name its dataset, so it is shown only when it can be of no other.
  const isAlone = isRunning && work.filter((it) => it.isRunning).length === 1;
  return {
    isRunning,
    isElsewhere,
    failure,
    progress: isAlone ? (activity?.progress ?? null) : null,
  };
}
