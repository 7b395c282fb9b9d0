import type { Step, ToolCall } from "../../../schemas/transcript.ts";
import { isObject } from "../../base/data.ts";
import { readQuery } from "./query-text.ts";

type Json = ToolCall["input"];

/** A shorter literal, such as a separator, occurs in real values by chance. */
const SHORTEST_ECHO = 4;
const ERASED = "\uFFFD";

/** What one successful call returned, less whatever the agent put there itself. */
export interface TrustedResult {
  /** The call's arguments. */
  asked: string[];
  result: Json;
  /** The values in each record. */
  rows: string[][];
  isTruncated: boolean;
  /** It held no record, or only a count of zero. */
  isEmpty: boolean;
}

export function trustedResults(steps: readonly Step[]): TrustedResult[] {
  // What an agent wrote into a simulator is no evidence when it comes back, then or later.
  const planted: string[] = [];
  return steps.flatMap((step) => {
    if (step.kind !== "tool") return [];
    if (step.writes) planted.push(...valuesIn(step.input).map((text) => text.toLowerCase()));
    return trusted(step, planted) ?? [];
  });
}

/** Every trusted result as it was recorded, and then each of its values without JSON's escapes. */
export function trustedText(steps: readonly Step[]): string {
  return trustedResults(steps)
    .flatMap(({ result, rows }) => [JSON.stringify(result), ...rows.flat()])
    .join("\n");
}

function trusted(
  { input, result, error }: ToolCall,
  planted: readonly string[],
): TrustedResult | undefined {
  if (error !== undefined || result === undefined) return undefined;
  const recorded = unwrapped(result);
  if (isObject(recorded) && (recorded.error || recorded.isError === true)) return undefined;
  const texts = valuesIn(unwrapped(input));
  const queries = texts.flatMap((text) => readQuery(text) ?? []);
  if (queries.some(({ readsEvidence }) => !readsEvidence)) return undefined;

  const isQuery = queries.length > 0;
  const supplied = isQuery ? queries.flatMap((query) => query.supplied) : texts;
  const erase = eraser(supplied.map((text) => text.toLowerCase()));
  // A search tool's records hold what was searched for. Only beside them is that an echo.
  const own =
    planted.length > 0
      ? withoutEchoes(recorded, eraser(planted), { keepsRecords: false })
      : recorded;
  const kept = withoutEchoes(own, erase, { keepsRecords: !isQuery });
  return {
    asked: isQuery ? queries.map(({ code }) => code) : texts,
    result: kept,
    rows: recordsIn(kept).map(valuesIn),
    isTruncated: isObject(recorded) && recorded.truncated === true,
    isEmpty: isNothing(recordsIn(recorded), supplied),
  };
}

/** Erases a value that the literals spell out, and elsewhere each literal that was pasted in. */
function eraser(literals: readonly string[]): (value: string) => string {
  const spelled = squeezed(literals.join(""));
  const long = literals.filter(({ length }) => length >= SHORTEST_ECHO);
  return (value) => {
    const lower = value.toLowerCase();
    const letters = squeezed(lower);
    if (literals.includes(lower)) return ERASED;
    if (letters.length >= SHORTEST_ECHO && spelled.includes(letters)) return ERASED;
    const rest = long.reduce((text, literal) => text.replaceAll(literal, ERASED), lower);
    return rest === lower ? value : rest;
  };
}

function squeezed(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, "");
}

function withoutEchoes(
  value: Json,
  erase: (value: string) => string,
  options: { keepsRecords: boolean },
): Json {
  if (value === null) return value;
  if (Array.isArray(value)) {
    const isKept = (item: Json): boolean => options.keepsRecords && isObject(item);
    return value.map((item) => (isKept(item) ? item : withoutEchoes(item, erase, options)));
  }
  if (typeof value === "object") {
    return Object.fromEntries(
      Object.entries(value).map(([name, item], position) => [
        erase(name) === name ? name : `${ERASED}${position}`,
        withoutEchoes(item, erase, options),
      ]),
    );
  }
  const rest = erase(String(value));
  return rest === String(value) ? value : rest;
}

/** A table's rows, a list's items or a text's lines. Column names are no part of them. */
function recordsIn(result: Json): Json[] {
  if (Array.isArray(result)) return result;
  if (typeof result === "string") return result.split("\n").filter((line) => line.trim() !== "");
  if (!isObject(result)) return [result];
  if (Array.isArray(result.rows)) return result.rows;
  const lists = Object.values(result).filter((member) => Array.isArray(member));
  if (lists.length === 0 || !lists.flat().every(isObject)) return [result];
  const beside = Object.values(result).filter((member) => !Array.isArray(member));
  return lists.flat().length === 0 ? [] : [...lists.flat(), beside];
}

function isNothing(records: readonly Json[], supplied: readonly string[]): boolean {
  if (records.length === 0) return true;
  const values = records.flatMap(valuesIn);
  const isZero = (value: string): boolean => value === "0" || value === "false";
  return records.length === 1 && values.every(isZero) && !supplied.includes("0");
}

function valuesIn(value: Json): string[] {
  if (value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(valuesIn) : [String(value)];
}

/** Traces often hold arguments and results as JSON inside a string. */
function unwrapped(value: Json): Json {
  if (typeof value !== "string" || !/^\s*[{[]/.test(value)) return value;
  try {
    return JSON.parse(value.replace(/"(?:[^"\\]|\\.)*"|-?[\d.]{16,}/g, quoted)) as Json;
  } catch {
    return value;
  }
}

/** Parsing would round a long id. */
function quoted(token: string): string {
  return token.startsWith('"') ? token : `"${token}"`;
}
