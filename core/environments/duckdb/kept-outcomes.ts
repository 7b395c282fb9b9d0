// Runs, rounds and checks repeat each other's queries, and each is answered once in a process.
import { hash } from "node:crypto";
import type { QueryOutcome } from "../engine/engine.ts";
import type { QueryJob, SessionPlan } from "./messages.ts";

/** Past this, the outcomes are forgotten. */
const MAX_KEPT_CHARACTERS = 16_000_000;

/** As JSON, so that each caller gets rows of its own. */
const kept = new Map<string, string>();
let keptCharacters = 0;

/**
 * Nothing if the job must run each time. On large evidence it must, since the time that it takes is
 * part of a run's result. So must an alteration: an empty one tests whether a result repeats.
 */
export function outcomeKey(plan: SessionPlan, job: QueryJob): string | undefined {
  const mayReadRealTime = plan.clock === undefined;
  if (!plan.isSmall || job.altered || mayReadRealTime) return undefined;
  return hash("sha256", JSON.stringify([plan.key, plan.limits, job]));
}

export function keptOutcome(key: string | undefined): QueryOutcome | undefined {
  const json = key === undefined ? undefined : kept.get(key);
  return json === undefined ? undefined : (JSON.parse(json) as QueryOutcome);
}

export function keepOutcome(key: string | undefined, outcome: QueryOutcome): void {
  if (key === undefined || !outcome.ok || outcome.usesChance) return;
  const json = JSON.stringify(outcome);
  if (json.length > MAX_KEPT_CHARACTERS) return;
  if (keptCharacters + json.length > MAX_KEPT_CHARACTERS) {
    kept.clear();
    keptCharacters = 0;
  }
  kept.set(key, json);
  keptCharacters += key.length + json.length;
}
