import { groupBy } from "../../base/values.ts";
import type { EventId } from "./event-id.ts";
import type { Target, DetectionSetup } from "./setup.ts";
import type { Hunt } from "./trial.ts";

/** The case's attacks, or their single events where those are what is counted. */
export function huntOf({ scope, labels, criterion, targets }: DetectionSetup): Hunt {
  const groups = criterion.recallOf === "attacks" ? attacksOf(targets) : targets.map((it) => [it]);
  return { scope, labels, goals: groups.map((group) => group.map(({ id }) => id)) };
}

function attacksOf(targets: readonly Target[]): Target[][] {
  return [...groupBy(targets, (target) => target.attack ?? target).values()];
}

export interface Coverage {
  attacks: number;
  attacksCaught: number;
  recall: number;
  /** The events whose absence lowers the recall. */
  missed: Target[];
}

export function coverageOf(
  { criterion, targets }: DetectionSetup,
  hits: ReadonlySet<EventId>,
): Coverage {
  const attacks = attacksOf(targets);
  const uncaught = attacks.filter((events) => !events.some(({ id }) => hits.has(id)));
  const counts = { attacks: attacks.length, attacksCaught: attacks.length - uncaught.length };
  if (criterion.recallOf === "attacks") {
    return { ...counts, recall: counts.attacksCaught / counts.attacks, missed: uncaught.flat() };
  }
  const missed = targets.filter(({ id }) => !hits.has(id));
  return { ...counts, recall: (targets.length - missed.length) / targets.length, missed };
}
