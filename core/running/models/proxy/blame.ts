import { callModel } from "../call.ts";
import { opening } from "../conversation.ts";
import type { Model } from "../model.ts";
import { takeTurn } from "../rate-limit.ts";
import { relay, type Relay, type Relayed } from "./relay.ts";

/** A provider that fails at random gives this pattern for at most one 500 in 256. */
const RESENDS = 4;

/**
 * A request can crash a server that is otherwise well, and a fault would give its agent another go.
 * So a 500 is the agent's own if the request keeps failing while ours, in between, keep succeeding.
 */
export async function relayAndBlame(task: Relay, signal: AbortSignal): Promise<Relayed> {
  let relayed = await relay(task, signal);
  if (!task.request.generates) return relayed;
  for (let resent = 0; relayed.failure && relayed.isInternalError; resent++) {
    if (resent === RESENDS) {
      const reason = `${relayed.failure.reason} (other requests to this model succeed)`;
      return { heard: relayed.heard, failure: { kind: "bad-request", reason } };
    }
    if (!(await answersOurOwnRequest(task.model, signal))) break;
    await takeTurn(task.model, signal);
    relayed = await relay(task, signal);
  }
  return relayed;
}

/** Throws if the provider rejects the model's settings. */
export async function answersOurOwnRequest(model: Model, signal: AbortSignal): Promise<boolean> {
  const messages = opening("", "Say OK.");
  const { kind } = await callModel(model, { messages, maxOutputTokens: 16, signal });
  return kind !== "outage";
}
