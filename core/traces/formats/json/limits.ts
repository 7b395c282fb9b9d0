import { GroundsealError } from "../../../errors.ts";

export const MAX_RECORD_BYTES = 256 * 2 ** 20;
export const MAX_NESTING = 256;

export function recordTooLarge(where: string): GroundsealError {
  const message = `${where} holds a record of more than ${MAX_RECORD_BYTES / 2 ** 20} MiB.`;
  return new GroundsealError("too-large", message, "Split the log, or leave that run out.");
}

export function nestedTooDeeply(where: string): GroundsealError {
  const message = `${where} is nested more than ${MAX_NESTING} levels deep.`;
  return new GroundsealError("too-large", message, "Leave that run out.");
}
