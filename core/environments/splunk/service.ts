import type { SplunkSettings } from "../../../schemas/engines/splunk.ts";
import { withoutSecrets } from "../../base/sandbox/secrets.ts";
import { GroundsealError, messageOf } from "../../base/errors.ts";
import {
  exchangeWithRetries,
  isUntrusted,
  UNAVAILABLE,
  urlBelow,
  type HttpReply,
} from "../../base/http/client.ts";
import { parseJson } from "../../base/system/json.ts";
import { credentialsFor, variablesOf } from "./credentials.ts";
import { joined, messagesIn } from "./messages.ts";

export const MAX_REPLY_MIB = 64;

const RETRIES = { attempts: 5, firstWaitSeconds: 0.35, longestWaitSeconds: 10 };
const TRY_LATER = "Check `url`, or wait and try again.";
const REQUEST_SECONDS = 30;

export interface Request {
  method: "GET" | "POST";
  /** Below the app's namespace. */
  path: string[];
  parameters?: Record<string, string>;
  signal?: AbortSignal;
  /** The signal then stops further attempts, but not one that is under way. */
  mustFinish?: boolean;
  attempts?: number;
}

/** A success, or a 400, which blames the search. */
export interface Reply {
  status: number;
  json: unknown;
  isTooLong: boolean;
}

export interface Service {
  /** Asks again while Splunk is busy or away. Redirects are not followed. */
  ask(request: Request): Promise<Reply>;
  /** An error for what is no searcher's doing. */
  fault(what: string, hint?: string): GroundsealError;
}

export function serviceAt(settings: SplunkSettings, ca: Buffer | undefined): Service {
  const root = new URL(settings.url);
  const { headers, secrets } = credentialsFor(settings);
  const fault = (what: string, hint = "Check the service, then try again."): GroundsealError =>
    new GroundsealError(
      "outage",
      withoutSecrets(`Splunk at ${root.origin} ${what}`, secrets),
      hint,
    );

  async function send(request: Request): Promise<HttpReply> {
    const { method, path, parameters, signal, mustFinish, attempts = RETRIES.attempts } = request;
    const url = urlBelow(root, "servicesNS", "nobody", settings.app, ...path);
    const form = new URLSearchParams({ ...parameters, output_mode: "json" }).toString();
    if (method === "GET") url.search = form;
    const sent = {
      ...(method === "POST" && { body: form }),
      headers: { ...headers, "content-type": "application/x-www-form-urlencoded" },
      maxBytes: MAX_REPLY_MIB << 20,
      seconds: REQUEST_SECONDS,
      signal: mustFinish ? undefined : signal,
      ca,
    };
    try {
      return await exchangeWithRetries(url, sent, { ...RETRIES, attempts, signal });
    } catch (error) {
      if (signal?.aborted) throw error;
      const hint = isUntrusted(error)
        ? "Set `caFile`, and use a host name that its certificate lists."
        : TRY_LATER;
      throw fault(`could not be reached: ${messageOf(error)}`, hint);
    }
  }

  async function ask(request: Request): Promise<Reply> {
    const { status, body } = await send(request);
    const json = parseJson(withoutSecrets(body ?? "", secrets));
    if (status < 300 || status === 400) return { status, json, isTooLong: body === undefined };
    const trouble = `answered with status ${status}. ${joined(messagesIn(json))}`.trim();
    throw fault(trouble, hintFor(status, settings));
  }

  return { ask, fault };
}

function hintFor(status: number, settings: SplunkSettings): string | undefined {
  if (UNAVAILABLE.includes(status)) return TRY_LATER;
  if (status === 401) return `Check ${variablesOf(settings)}.`;
  if (status === 403) return "Give the user the role that docs/services.md describes.";
  if (status < 400) return "Redirects are not followed. Set `url` to the management port itself.";
  if (status !== 404) return undefined;
  return "Check `app`, and that `url` is the management port of Splunk 9.0.2 or later.";
}
