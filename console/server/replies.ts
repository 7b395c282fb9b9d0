import type { IncomingMessage } from "node:http";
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

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

const HEADERS = {
  "content-security-policy": POLICY.join("; "),
  "cache-control": "no-store",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "x-frame-options": "DENY",
};

const BY_CODE: Partial<Record<ErrorCode, number>> = {
  "not-found": 404,
  "not-allowed": 403,
  "too-large": 413,
  "store-unavailable": 503,
  "temporal-unavailable": 503,
};
const BY_EXIT_STATUS = { 1: 500, 2: 400, 3: 409 };

export function reply(type: string, body: string | Buffer, status = 200): Response {
  const headers = {
    ...HEADERS,
    "content-type": `${type}; charset=utf-8`,
    "content-length": String(Buffer.byteLength(body)),
    ...(status === 401 && { "www-authenticate": "Bearer" }),
  };
  return new Response(body, { status, headers });
}

export function jsonReply(value: unknown, status = 200): Response {
  return reply("application/json", JSON.stringify(value), status);
}

/** A person who opens an old link gets sentences, and a program gets JSON. */
export function failureReply({ headers }: IncomingMessage, error: unknown): Response {
  const [failure, status] = [toFailure(error), statusOf(error)];
  return headers.accept?.startsWith("text/html")
    ? reply("text/plain", `${failure.message}\n${failure.hint}\n`, status)
    : jsonReply({ error: failure }, status);
}

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  const { code } = toFailure(error);
  return BY_CODE[code] ?? BY_EXIT_STATUS[EXIT_STATUS[code]];
}
