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
  const [start, askedAt] = [visit.now(), performance.now()];
  // The agent may have retried, or left, before the call is priced and returns here.
  let answeredAt: number | undefined;
  response.once("close", () => (answeredAt = performance.now()));
  const { call, outage, fatal, replied } = await proxyModelCall(
    model,
    path,
    request,
    response,
    visit.signal,
    (wait) => visit.excuse(wait),
  );
  visit.record(call, start);
  if (fatal) visit.abandon(fatal);
  else if (outage) visit.outages.failed(model.alias, outage, answeredAt ?? performance.now());
  else if (replied) visit.outages.replied(model.alias, askedAt);
}
