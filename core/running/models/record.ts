import type { ModelCall } from "../../../schemas/transcript.ts";
import type { Model } from "./model.ts";
import { costOf } from "./price.ts";
import type { Usage } from "./usage.ts";

/** A call as a transcript holds it, before the gateway stamps its time. */
export type CallRecord = Omit<ModelCall, "at">;

export interface Observation {
  /** By `performance.now()`. */
  startedAt: number;
  reportedModel?: string;
  usage?: Usage;
  text?: string;
  error?: string;
}

export async function recordCall(model: Model, seen: Observation): Promise<CallRecord> {
  const { startedAt, reportedModel = model.id, usage = {}, text, error } = seen;
  const seconds = Math.round(performance.now() - startedAt) / 1000;
  const costUsd = await costOf(model, usage);
  return {
    kind: "model",
    seconds,
    model: reportedModel,
    ...(usage.input !== undefined && { inputTokens: usage.input }),
    ...(usage.output !== undefined && { outputTokens: usage.output }),
    ...(costUsd !== undefined && { costUsd }),
    ...(text && { text }),
    ...(error !== undefined && { error }),
  };
}

/** Undefined if it is unknown. A call that failed before it used any tokens is free. */
export function costOfCall({ costUsd, error, inputTokens }: CallRecord): number | undefined {
  return costUsd ?? (error !== undefined && inputTokens === undefined ? 0 : undefined);
}
