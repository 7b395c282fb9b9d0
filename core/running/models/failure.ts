import { GroundsealError, messageOf } from "../../base/errors.ts";
import { retryAfterSecondsIn } from "../../base/http.ts";
import { parseJson, textAt } from "../../base/data.ts";
import { truncate } from "../../base/values.ts";
import { SETTINGS_FILE } from "../../base/workspace.ts";
import { apiRoot, keyVariable, type Model } from "./model.ts";

/** The provider failed. The same request may succeed later. */
export interface Outage {
  kind: "outage";
  cause: "provider" | "connection" | "version";
  reason: string;
  retryAfterSeconds?: number;
}

/** The request's content was refused, or what the model made of it. Asking again will not help. */
export interface Refusal {
  kind: "refusal";
  reason: string;
}

/** No request with these settings can succeed. */
export interface Rejection {
  kind: "rejection";
  reason: string;
  hint: string;
}

/** A request that the provider calls invalid, without saying that a setting is to blame. */
export interface BadRequest {
  kind: "bad-request";
  reason: string;
}

export type CallFailure = Outage | Refusal | Rejection | BadRequest;

export interface ProviderReply {
  status: number;
  headers: Headers;
  /** With the key taken out. */
  body: string;
}

const LONGEST_RETRY_AFTER_SECONDS = 3600;

// Statuses do not tell causes apart: Google answers a wrong key with 400, OpenAI an empty account
// with 429, and llama.cpp a tool call that the model garbled with 500.
const WRONG_KEY = /api[ _]key[ _](not valid|invalid|expired)|(invalid|incorrect)[ _]api[ _]key/i;
const NO_CREDIT = /insufficient_quota|credit balance is too low|billing_hard_limit/i;
const UNKNOWN_MODEL =
  /model_not_found|(unknown|invalid|not a valid) model|model\b.{0,100}(not found|not exist)/i;
const TOO_LONG =
  /context[ _](length|size|window|limit)|(prompt|input) is too long|request too large|token count.{0,40}exceeds/i;
const FILTERED = /content[ _](filter|policy|management)|invalid_prompt|flagged/i;
const GARBLED =
  /tool_use_failed|(failed to parse|error parsing) (input|tool call)|does not match the expected/i;
const NO_TOOLS = /not support tools|tools param requires|tool choice requires/i;
const INVALID = /invalid_request_error|json\.exception|jinja|failed to parse|not supported/i;

/** Whose failure an error reply is. */
export function judgeErrorReply(model: Model, reply: ProviderReply): CallFailure {
  const { status } = reply;
  const body = reply.body.slice(0, 4000);
  const reason = `HTTP ${status}: ${errorText(body)}`;
  const isAboutContent = [TOO_LONG, FILTERED, GARBLED].some((it) => it.test(body));
  if (status === 413 || (status <= 500 && isAboutContent)) {
    return { kind: "refusal", reason };
  }
  const hint = remedy(model, status, body);
  if (hint !== undefined) return { kind: "rejection", reason, hint };
  const isPassing = status >= 500 || [408, 409, 425, 429].includes(status);
  if (!isPassing || (status === 500 && INVALID.test(body))) return { kind: "bad-request", reason };
  const retryAfterSeconds = retryAfter(reply);
  return {
    kind: "outage",
    cause: "provider",
    reason,
    ...(retryAfterSeconds !== undefined && { retryAfterSeconds }),
  };
}

/** What a person must change, if the error lies in the settings. */
function remedy(model: Model, status: number, body: string): string | undefined {
  const setting = (name: string): string => `models.${model.alias}.${name} in ${SETTINGS_FILE}`;
  const isInvalid = status === 400 || status === 422;
  if (status === 401 || status === 403 || (isInvalid && WRONG_KEY.test(body))) {
    const variable = keyVariable(model);
    return variable
      ? `Check that ${variable} holds a valid key that may use ${model.id}.`
      : `The server wants a key. Name its variable as ${setting("keyEnv")}.`;
  }
  if (status === 402 || NO_CREDIT.test(body)) return "Add credit to the provider's account.";
  if (status < 400 || status === 404 || status === 405 || (isInvalid && UNKNOWN_MODEL.test(body))) {
    return `Check ${setting("id")}, and that ${apiRoot(model)} is the right address.`;
  }
  if (isInvalid && /temperature/i.test(body)) {
    return "Leave `temperature` out, or give it a value that this model takes.";
  }
  if (NO_TOOLS.test(body)) return "Use a model, and server options, that allow tool calls.";
  return undefined;
}

export function rejectionError(model: Model, reason: string, hint: string): GroundsealError {
  const message = `The provider rejected a call to the model "${model.alias}" (${model.id}). ${reason}`;
  return new GroundsealError("model-rejected", message, hint);
}

function errorText(body: string): string {
  const said = textAt(parseJson(body), "error.message", "error", "message", "detail") ?? body;
  const words = said.slice(0, 4000).trim().split(/\s+/);
  // OpenAI quotes both ends of a wrong key, with stars between them.
  const shown = words.map((word) => (word.includes("****") ? "[key]" : word));
  return truncate(shown.join(" "), 400) || "no reason given";
}

export function lostConnection(model: Model, error: unknown): Outage {
  const detail = messageOf(error instanceof Error && error.cause ? error.cause : error);
  const reason = `The connection to ${new URL(apiRoot(model)).host} failed: ${detail || "refused"}.`;
  return { kind: "outage", cause: "connection", reason };
}

export function silence(seconds: number): Outage {
  return { kind: "outage", cause: "provider", reason: `The provider was silent for ${seconds} s.` };
}

export function unreadableReply(body: string): Outage {
  const reason = `The provider sent something that is no model's reply: ${errorText(body)}`;
  return { kind: "outage", cause: "provider", reason };
}

/** OpenAI has a finer header of its own, and Google puts its delay in the body. */
function retryAfter({ headers, body }: ProviderReply): number | undefined {
  const seconds = [
    parseFloat(headers.get("retry-after-ms") ?? "") / 1000,
    retryAfterSecondsIn(headers.get("retry-after") ?? ""),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]),
  ].find(Number.isFinite);
  if (seconds === undefined) return undefined;
  return Math.min(Math.max(seconds, 0), LONGEST_RETRY_AFTER_SECONDS);
}
