import type { ToolSpan } from "../../../../schemas/trace.ts";
import { contentKey } from "../../../base/system/hash.ts";
import { openedResult } from "../opened-result.ts";

type Json = ToolSpan["input"];

/** 64 bits tell calls apart, and keep the indexes small. */
const HASH_DIGITS = 16;
/** Many logs have no field for an error, and return it as the result. */
const ERROR_TEXT = /^\s*error:/i;

export interface ToolFacts {
  arguments: string;
  queryHash: string;
  resultHash: string | undefined;
  rowCount: number | undefined;
  error: string | undefined;
}

export function toolFacts({ name, input, result: logged, error }: ToolSpan): ToolFacts {
  const { result, isError } = openedResult(logged);
  const asked = parsed(input);
  const isErrorText = typeof result === "string" && (isError === true || ERROR_TEXT.test(result));
  const failure = error ?? (isErrorText ? result : undefined);
  return {
    arguments: JSON.stringify(asked),
    queryHash: digest([name, asked]),
    resultHash: result === undefined ? undefined : digest(result),
    rowCount: result === undefined || failure !== undefined ? undefined : rowsIn(parsed(result)),
    error: failure,
  };
}

function digest(value: Json): string {
  return contentKey("evidence", value).slice(0, HASH_DIGITS);
}

/** A list's items, a table's rows or a text's lines. Any other value is one row. */
function rowsIn(result: Json): number {
  if (result === null) return 0;
  if (Array.isArray(result)) return result.length;
  if (typeof result === "string") return result.split("\n").filter((line) => line.trim()).length;
  if (typeof result !== "object") return 1;
  return Array.isArray(result.rows) ? result.rows.length : Math.min(1, Object.keys(result).length);
}

/** Logs often hold JSON inside a string. It stays there if parsing might round a long id. */
function parsed(value: Json): Json {
  if (typeof value !== "string" || !/^\s*[{[]/.test(value)) return value;
  if (/[:,[]\s*-?\d{16}/.test(value)) return value;
  try {
    return JSON.parse(value) as Json;
  } catch {
    return value;
  }
}
