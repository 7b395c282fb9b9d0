import { errorWithProblems, type GroundsealError } from "../errors.ts";

export const MAX_ROW_LENGTH = 32 * 2 ** 20;
export const MAX_NESTING = 64;

export function rowTooLarge(path: string, line: number): GroundsealError {
  const message = `this row is longer than ${MAX_ROW_LENGTH / 2 ** 20} million characters`;
  return errorWithProblems(
    "too-large",
    `${path} cannot be read.`,
    [{ path, line, message }],
    "Look for a quote or bracket that is never closed. Put large inputs in the evidence instead.",
  );
}
