import type { Run } from "../../../schemas/run.ts";

/** A stored run of one case, variant and round, under any task. */
export type SlotRun = Pick<Run, "id" | "taskHash" | "outputHash"> & { counted: boolean | number };

/** The first run that is no harness fault fills its slot. Later ones are kept, uncounted. */
export function placeOf(run: Run, earlier: readonly SlotRun[]): "stored" | "counted" | "uncounted" {
  const inSlot = earlier.filter(({ taskHash }) => taskHash === run.taskHash);
  if (inSlot.some(({ id }) => id === run.id)) return "stored";
  const isFilled = inSlot.some(({ counted }) => counted);
  return isFilled || run.outcome === "harness-fault" ? "uncounted" : "counted";
}
