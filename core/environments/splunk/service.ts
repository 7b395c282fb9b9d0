import { setTimeout } from "node:timers/promises";
import type { SplunkSettings } from "../../../schemas/engines/splunk.ts";
import { withoutSecrets } from "../../base/sandbox/secrets.ts";
import { GroundsealError, messageOf, systemCodeOf } from "../../base/errors.ts";
import {
  exchange,
  UNAVAILABLE,
  urlBelow,
  type Exchanged,
} from "../../base/system/http-exchange.ts";
import { parseJson } from "../../base/system/json.ts";
import { credentialsFor, variablesOf } from "./credentials.ts";
import { joined, messagesIn } from "./messages.ts";

export const MAX_REPLY_MIB = 64;

const ATTEMPTS = 5;
const FIRST_WAIT_SECONDS = 0.25;
const LONGEST_WAIT_SECONDS = 10;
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

  function send({ method, path, parameters, signal, mustFinish }: Request): Promise<Exchanged> {
    const url = urlBelow(root, "servicesNS", "nobody", settings.app, ...path);
    const form = new URLSearchParams({ ...parameters, output_mode: "json" }).toString();
    if (method === "GET") url.search = form;
    const patience = AbortSignal.timeout(REQUEST_SECONDS * 1000);
    return exchange(url, {
      ...(method === "POST" && { body: form }),
      headers: { ...headers, "content-type": "application/x-www-form-urlencoded" },
      maxBytes: MAX_REPLY_MIB << 20,
      signal: signal && !mustFinish ? AbortSignal.any([signal, patience]) : patience,
      ca,
    });
  }

  async function ask(request: Request): Promise<Reply> {
    const { signal, attempts = ATTEMPTS } = request;
    for (let attempt = 1; ; attempt++) {
      let wait = FIRST_WAIT_SECONDS * 2 ** (attempt - 1);
      let trouble: string;
      try {
        const { status, body, retryAfterSeconds } = await send(request);
        const json = parseJson(withoutSecrets(body ?? "", secrets));
        if (status < 300 || status === 400) return { status, json, isTooLong: body === undefined };
        trouble = `answered with status ${status}. ${joined(messagesIn(json))}`.trim();
        if (!UNAVAILABLE.includes(status)) throw fault(trouble, hintFor(status, settings));
        wait = Math.min(retryAfterSeconds ?? wait, LONGEST_WAIT_SECONDS);
      } catch (error) {
        if (error instanceof GroundsealError || signal?.aborted) throw error;
        trouble = `could not be reached: ${messageOf(error)}`;
        if (/CERT|SIGNATURE/.test(systemCodeOf(error) ?? "")) {
          throw fault(trouble, "Set `caFile`, and use a host name that its certificate lists.");
        }
      }
      if (attempt >= attempts) throw fault(trouble, "Check `url`, or wait and try again.");
      await setTimeout(wait * 1000, undefined, { signal });
    }
  }

  return { ask, fault };
}

function hintFor(status: number, settings: SplunkSettings): string | undefined {
  if (status === 401) return `Check ${variablesOf(settings)}.`;
  if (status === 403) return "Give the user the role that docs/splunk.md describes.";
  if (status < 400) return "Redirects are not followed. Set `url` to the management port itself.";
  if (status !== 404) return undefined;
  return "Check `app`, and that `url` is the management port of Splunk 9.0.2 or later.";
}
