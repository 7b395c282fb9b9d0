import type { CaseLine } from "../../../../schemas/export.ts";
import { jsonLine } from "../../../base/data.ts";

export type Column = keyof CaseLine;

const TASK: Column[] = [
  "id",
  "input",
  "environment",
  "type",
  "tier",
  "heldBack",
  "clock",
  "actions",
];
const TRUTH: Column[] = [
  "expected",
  "accept",
  "criteria",
  "twinOf",
  "defectClasses",
  "costly",
  "notes",
];
const PIN: Column[] = ["dataset", "pinnedVersion", "datasetHash", "version"];

/** The same for every dataset, whichever of them it leaves empty. */
export function columnsOf(withTruth: boolean): Column[] {
  return [...TASK, ...(withTruth ? TRUTH : []), ...PIN];
}

/** A list is written as JSON. */
export function cellOf(line: CaseLine, column: Column): string | number | boolean | undefined {
  const value = line[column];
  return typeof value === "object" ? jsonLine(value) : value;
}
