import type { IncomingMessage } from "node:http";
import { readBounded } from "../../system/streams.ts";

export interface Exchanged {
  status: number;
  /** Absent if it was too long. */
  body: string | undefined;
  retryAfterSeconds: number | undefined;
}

interface Request {
  /** With a body it is a POST. */
  body?: string;
  key: string | undefined;
  maxBytes: number;
  signal: AbortSignal;
}

/** Not `fetch`, which gives up after five minutes whatever the plan's limit is. */
export async function exchange(
  url: URL,
  { body, key, maxBytes, signal }: Request,
): Promise<Exchanged> {
  const { request } = await (url.protocol === "https:"
    ? import("node:https")
    : import("node:http"));
  const headers = {
    ...(body !== undefined && { "content-type": "application/json" }),
    ...(key !== undefined && { authorization: `Bearer ${key}` }),
  };
  const method = body === undefined ? "GET" : "POST";
  // A connection of its own, since a reused one may have been closed by the service.
  const sent = request(url, { method, headers, signal, agent: false });
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      sent.on("response", resolve).on("error", reject).end(body);
    });
    const retryAfter = Number(response.headers["retry-after"]);
    return {
      status: response.statusCode ?? 0,
      body: (await readBounded(response, maxBytes))?.toString(),
      retryAfterSeconds: retryAfter >= 0 ? retryAfter : undefined,
    };
  } finally {
    sent.destroy();
  }
}
