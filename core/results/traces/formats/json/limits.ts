import { GroundsealError } from "../../../../base/errors.ts";
import { EXPANDS_TOO_FAR, expandsTooFar } from "../../../../base/data.ts";
import type { Log } from "../format.ts";

export const MAX_RECORD_BYTES = 256 * 2 ** 20;
export const MAX_NESTING = 256;
export const MAX_STRAY_LINES = 10_000;

export function recordTooLarge(where: string): GroundsealError {
  const message = `${where} holds a record of more than ${MAX_RECORD_BYTES / 2 ** 20} MiB.`;
  return new GroundsealError("too-large", message, "Split the log, or leave that run out.");
}

export function nestedTooDeeply(where: string): GroundsealError {
  const message = `${where} is nested more than ${MAX_NESTING} levels deep.`;
  return new GroundsealError("too-large", message, "Leave that run out.");
}

export function tooManyStrayLines(name: string): GroundsealError {
  const message = `${name} has more than ${MAX_STRAY_LINES} lines that are not JSON.`;
  return new GroundsealError("invalid-input", message, "Keep other output out of the log.");
}

export function requireModestExpansion({ name, size }: Log, unpackedBytes: number): void {
  if (!expandsTooFar(size, unpackedBytes)) return;
  const message = `${name} ${EXPANDS_TOO_FAR}.`;
  throw new GroundsealError("too-large", message, "If you trust it, give it as plain JSON.");
}
