import type { IncomingMessage, ServerResponse } from "node:http";
import type { Model } from "../models/model.ts";
import { proxyModelCall } from "../models/proxy.ts";
import type { Visit } from "./visit.ts";

/** Passes a command's call on to the provider, and notes what came of it. */
export async function relayModelCall(
  visit: Visit,
  model: Model,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const askedAt = visit.now();
  const { call, outage, fatal } = await proxyModelCall(
    model,
    path,
    request,
    response,
    visit.signal,
    (wait) => visit.excuse(wait),
  );
  visit.record(call);
  if (fatal) visit.abandon(fatal);
  else if (outage) visit.noteOutage(model.alias, outage);
  else if (call.error === undefined) visit.noteReply(model.alias, askedAt);
}
