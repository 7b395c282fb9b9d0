import type { ServerResponse } from "node:http";
import { fetchUnredirected } from "../../../base/http/client.ts";
import { listAt, memberAt, parseJson } from "../../../base/system/json.ts";
import { keyHeader, silenceLimitSeconds } from "../endpoint.ts";
import { startWatchdog, type Watchdog } from "../exchange.ts";
import {
  judgeErrorReply,
  lostConnection,
  silence,
  unreadableReply,
  type CallFailure,
} from "../failure.ts";
import type { Model } from "../model.ts";
import { withoutKey } from "../resolve.ts";
import { wrongModel } from "../same-model.ts";
import { withMessage, NOTHING_YET, serverSentEvents, type ReplySoFar } from "./reply.ts";
import type { Forwarded } from "./request.ts";

const RETURNED_HEADERS = ["content-type", "retry-after", "retry-after-ms"];
const REPLY_MEMBERS = ["choices", "output", "content", "candidates", "promptFeedback"];

export interface Relay {
  model: Model;
  key: string | undefined;
  request: Forwarded;
  response: ServerResponse;
}

export interface Relayed {
  soFar: ReplySoFar;
  failure?: CallFailure;
  /** The provider answered 500, which either it or the request may be to blame for. */
  isInternalError?: boolean;
}

/**
 * Sends the request under the real key, and the provider's reply to the agent. A reply that is
 * broken or from another model is held back, and `response` is left open.
 */
export async function relay(task: Relay, signal: AbortSignal): Promise<Relayed> {
  const { model, key, request } = task;
  const seconds = silenceLimitSeconds(model);
  const watchdog = startWatchdog(seconds, signal);
  const progress = { soFar: NOTHING_YET };
  try {
    const upstream = await fetchUnredirected(request.url, {
      method: "POST",
      headers: { ...request.headers, ...keyHeader(model, key) },
      body: request.body,
      signal: watchdog.signal,
    });
    const isStream = upstream.ok && upstream.headers.get("content-type")?.includes("event-stream");
    const failure = isStream
      ? await relayStream(task, upstream, progress, watchdog)
      : await relayWhole(task, upstream, progress);
    return { ...progress, failure, isInternalError: isInternalError(upstream, failure) };
  } catch (error) {
    const failure = watchdog.hasFired() ? silence(seconds) : lostConnection(model, error);
    return progress.soFar.isComplete ? progress : { ...progress, failure };
  } finally {
    watchdog.stop();
  }
}

async function relayWhole(
  { model, key, request, response }: Relay,
  upstream: Response,
  progress: { soFar: ReplySoFar },
): Promise<CallFailure | undefined> {
  const { status, headers } = upstream;
  const body = withoutKey(await upstream.text(), key);
  if (!upstream.ok) {
    const failure = judgeErrorReply(model, { status, headers, body });
    // A provider that rejects a key tends to quote a part of it.
    const isHeldBack = failure.kind === "rejection" || isInternalError(upstream, failure);
    if (!isHeldBack) sendHead(upstream, response).end(body);
    return failure;
  }
  if (request.generates) {
    // Google streams a JSON array unless it is asked for events.
    const messages = [parseJson(body)].flat();
    progress.soFar = messages.reduce(withMessage, NOTHING_YET);
    const isReply = REPLY_MEMBERS.some((name) => memberAt(messages[0], name) !== undefined);
    if (!isReply) return unreadableReply(body);
    const outage = wrongModel(model, progress.soFar.reportedModel);
    if (outage) return outage;
  }
  sendHead(upstream, response).end(body);
  return undefined;
}

async function relayStream(
  { model, key, request, response }: Relay,
  upstream: Response,
  progress: { soFar: ReplySoFar },
  watchdog: Watchdog,
): Promise<CallFailure | undefined> {
  if (!upstream.body) return unreadableReply("");
  for await (const { raw, data } of serverSentEvents(upstream.body)) {
    watchdog.reset();
    progress.soFar = withMessage(progress.soFar, data);
    const outage = wrongModel(model, progress.soFar.reportedModel);
    if (outage) return outage;
    const isUsageAlone = memberAt(data, "usage") && listAt(data, "choices").length === 0;
    if (request.hidesUsage && isUsageAlone) continue;
    // Never waits for the agent to read, or a slow reader could pass for a silent provider.
    sendHead(upstream, response).write(withoutKey(raw, key));
  }
  const { errorBody, isComplete } = progress.soFar;
  if (errorBody === undefined && !isComplete) return lostConnection(model, "the reply broke off");
  response.end();
  if (errorBody === undefined) return undefined;
  const body = withoutKey(errorBody, key);
  return judgeErrorReply(model, { status: 500, headers: upstream.headers, body });
}

function isInternalError({ status }: Response, failure: CallFailure | undefined): boolean {
  return status === 500 && failure?.kind === "outage";
}

function sendHead({ status, headers }: Response, response: ServerResponse): ServerResponse {
  if (response.headersSent) return response;
  const returned = [...headers].filter(([name]) => RETURNED_HEADERS.includes(name));
  return response.writeHead(status, Object.fromEntries(returned));
}
