import { GroundsealError, toFailure } from "../../core/base/errors.ts";
import { EXIT_STATUS, type ErrorCode } from "../../schemas/error-codes.ts";

/** A request that may not reach a handler, for a reason that HTTP has its own status for. */
export class Refusal extends GroundsealError {
  readonly status: number;

  constructor(status: number, code: ErrorCode, message: string, hint: string) {
    super(code, message, hint);
    this.status = status;
  }
}

const BY_CODE: Partial<Record<ErrorCode, number>> = {
  "not-found": 404,
  "not-allowed": 403,
  "too-large": 413,
  "store-unavailable": 503,
  "temporal-unavailable": 503,
};
const BY_EXIT_STATUS = { 1: 500, 2: 400, 3: 409 };

export function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  const { code } = toFailure(error);
  return BY_CODE[code] ?? BY_EXIT_STATUS[EXIT_STATUS[code]];
}
