import type { IncomingMessage } from "node:http";
import type { z } from "zod";
import { GroundsealError, messageOf } from "../../core/base/errors.ts";

const MOST_BODY_MEGABYTES = 4;
const HINT = "GET /api/openapi.json describes what each route takes.";

export async function readInput(
  request: IncomingMessage,
  url: URL,
  schema: z.ZodObject,
): Promise<unknown> {
  const given =
    request.method === "GET"
      ? Object.fromEntries(url.searchParams)
      : parseJson(await readBody(request));
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const lines = parsed.error.issues.map(
    ({ path, message }) => `  ${path.join(".") || "body"}: ${message}`,
  );
  const summary = `${request.method} ${url.pathname} cannot take this input.`;
  throw new GroundsealError("invalid-input", [summary, ...lines].join("\n"), HINT);
}

/** Hono's `bodyLimit` fails on a chunked body unless it may replace the global `Request`. */
async function readBody(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  // A destroyed request could not be told why it was refused.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MOST_BODY_MEGABYTES * 2 ** 20) {
      const message = `The request is larger than ${MOST_BODY_MEGABYTES} MB.`;
      throw new GroundsealError("too-large", message, "Send less, or use the command line.");
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function parseJson(body: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body) || "{}");
  } catch (error) {
    throw new GroundsealError("invalid-input", `The body is not JSON: ${messageOf(error)}`, HINT);
  }
}
