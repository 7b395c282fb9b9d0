import type { IncomingMessage } from "node:http";
import { readBounded } from "./streams.ts";

/** What a busy service says, or a proxy when the service behind it cannot be reached. */
export const UNAVAILABLE: readonly number[] = [429, 502, 503, 504];

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Whether what is sent there is encrypted, or never leaves this machine. */
export function isConfidential({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || LOOPBACK.test(hostname);
}

export interface Exchanged {
  status: number;
  /** Absent if it was too long. */
  body: string | undefined;
  retryAfterSeconds: number | undefined;
}

interface Request {
  /** By default, POST with a body and GET without. */
  method?: string;
  /** JSON, unless the headers say otherwise. */
  body?: string;
  headers: Record<string, string>;
  maxBytes: number;
  signal: AbortSignal;
  /** The certificate authorities to trust, in place of the system's. */
  ca?: Buffer;
}

/** Not `fetch`, which gives up after five minutes whatever the plan's limit is. */
export async function exchange(
  url: URL,
  {
    body,
    method = body === undefined ? "GET" : "POST",
    headers: own,
    maxBytes,
    signal,
    ca,
  }: Request,
): Promise<Exchanged> {
  const { request } = await (url.protocol === "https:"
    ? import("node:https")
    : import("node:http"));
  const headers = {
    ...(body !== undefined && { "content-type": "application/json" }),
    ...own,
  };
  // A connection of its own, since a reused one may have been closed by the service.
  const sent = request(url, { method, headers, signal, ca, agent: false });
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

/** The URL of a path below `root`, which may have a path of its own. */
export function urlBelow(root: URL, ...segments: string[]): URL {
  const url = new URL(root.origin);
  url.pathname = [root.pathname.replace(/\/+$/, ""), ...segments.map(encodeURIComponent)].join("/");
  return url;
}
