import type { ToolSpan } from "../../../../../schemas/trace.ts";
import { isObject } from "../../../../base/data.ts";

// Harnesses change their logs often, so a field of an unexpected type counts as absent.

export type Fields = Record<string, unknown>;
export type Json = ToolSpan["input"];

/** A trace writes a year in four digits. */
const EARLIEST_TIME = Date.parse("0000-01-01T00:00:00Z");
export const LATEST_TIME = Date.UTC(9999, 0);

export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A number, or text that is not empty. */
export function labelOf(value: unknown): string | undefined {
  if (typeof value === "number") return String(value);
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A number, also where it was logged as text. Anything else is NaN. */
export function numberOf(value: unknown): number {
  return Number(labelOf(value));
}

export function amountOf(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 ? value : undefined;
}

export function countOf(value: unknown): number | undefined {
  return Number.isSafeInteger(value) ? amountOf(value) : undefined;
}

export function timeOf(value: unknown): string | undefined {
  const time = typeof value === "string" ? Date.parse(value) : NaN;
  return time >= EARLIEST_TIME && time < LATEST_TIME ? new Date(time).toISOString() : undefined;
}

/** For a value that was parsed from JSON. */
export function jsonOf(value: unknown): Json {
  return (value ?? null) as Json;
}

/** A message's text, whether it is plain or a list of parts. Reasoning and images are left out. */
export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return labelOf(content) ?? "";
  return content.flatMap((part) => labelOf(part) ?? labelOf(fieldsOf(part).text) ?? []).join("\n");
}
