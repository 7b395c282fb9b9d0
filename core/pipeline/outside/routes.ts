import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import { finished } from "node:stream/promises";
import { z } from "zod";
import type { ErrorCode } from "../../../schemas/error-codes.ts";
import {
  EndRequest,
  RunRequest,
  type CaseListing,
  type OpenedRun,
  type OutsideError,
  type RunResult,
} from "../../../schemas/outside.ts";
import { sha256 } from "../../base/data.ts";
import { GroundsealError, messageOf, toFailure } from "../../base/errors.ts";
import { readBounded } from "../../base/system.ts";
import { fileSize } from "../../base/values.ts";

export const PREFIX = "/v1";

export interface Handlers {
  list(): Promise<CaseListing>;
  open(request: RunRequest): Promise<OpenedRun>;
  end(request: EndRequest): Promise<RunResult>;
  result(request: RunRequest): Promise<RunResult>;
}

const STATUS: Partial<Record<ErrorCode, number>> = {
  usage: 400,
  "not-allowed": 403,
  "not-found": 404,
  "out-of-order": 409,
  "too-large": 413,
};

const NO_TOKEN: OutsideError = {
  error: {
    code: "not-allowed",
    message: "The token is missing or wrong.",
    hint: "Send `Authorization: Bearer TOKEN`, with the token that the command printed.",
  },
};

export function listenerOf(handlers: Handlers, token: string, maxBytes: number): RequestListener {
  async function route(request: IncomingMessage): Promise<unknown> {
    const name = `${request.method ?? ""} ${request.url ?? ""}`;
    switch (name) {
      case `GET ${PREFIX}/cases`:
        return handlers.list();
      case `POST ${PREFIX}/runs/open`:
        return handlers.open(await readBody(request, RunRequest, maxBytes));
      case `POST ${PREFIX}/runs/end`:
        return handlers.end(await readBody(request, EndRequest, maxBytes));
      case `POST ${PREFIX}/runs/result`:
        return handlers.result(await readBody(request, RunRequest, maxBytes));
      default: {
        const hint = `Under ${PREFIX} are GET /cases, and POST /runs/open, /runs/end and /runs/result.`;
        throw new GroundsealError("not-found", `There is no route ${name}.`, hint);
      }
    }
  }

  async function reply(request: IncomingMessage): Promise<[status: number, body: unknown]> {
    if (!hasToken(request, token)) return [401, NO_TOKEN];
    try {
      return [200, await route(request)];
    } catch (thrown) {
      const error = toFailure(thrown);
      return [STATUS[error.code] ?? 500, { error }];
    }
  }

  return (request, response) =>
    void reply(request).then(([status, body]) => {
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    });
}

function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const given = headers.authorization?.replace(/^Bearer +/i, "") ?? "";
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)));
}

async function readBody<Body>(
  request: IncomingMessage,
  schema: z.ZodType<Body>,
  maxBytes: number,
): Promise<Body> {
  const hint = "Nothing was changed. docs/graders.md describes the requests.";
  const bytes = await readBounded(request, maxBytes);
  if (!bytes) {
    // A client that is still sending would see a broken pipe in place of the reply.
    await finished(request);
    throw new GroundsealError("too-large", `The body is over ${fileSize(maxBytes)}.`, hint);
  }
  try {
    return schema.parse(JSON.parse(bytes.toString()));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new GroundsealError("usage", `The body is not valid: ${cause}`, hint);
  }
}
