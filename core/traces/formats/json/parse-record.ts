import { GroundsealError, messageOf } from "../../../errors.ts";
import { MAX_NESTING, nestedTooDeeply } from "./limits.ts";

const STRING_OR_NON_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;

/** Parses JSON, with the NaN and Infinity that Python writes taken as null. */
export function parseRecord(text: string, where: string): unknown {
  const value = parse(text, where);
  if (isDeeperThan(value, MAX_NESTING)) throw nestedTooDeeply(where);
  return value;
}

/** As `parseRecord`, but undefined for what is not JSON. */
export function tryRecord(text: string, where: string): unknown {
  try {
    return parseRecord(text, where);
  } catch (error) {
    if (error instanceof GroundsealError && error.code === "invalid-input") return undefined;
    throw error;
  }
}

function parse(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    try {
      return JSON.parse(
        text.replace(STRING_OR_NON_NUMBER, (it) => (it.startsWith('"') ? it : "null")),
      );
    } catch {
      const message = `${where} is not JSON: ${messageOf(error)}.`;
      throw new GroundsealError("invalid-input", message, "Export the log again.");
    }
  }
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}
