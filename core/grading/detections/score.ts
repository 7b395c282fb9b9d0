import { groupBy } from "../../base/values.ts";
import { compareBytewise } from "../../base/system.ts";
import type { EventId } from "./event-id.ts";
import type { Target, DetectionSetup } from "./setup.ts";

/** Hits by what they count as. Ambiguous events and other cases' attacks are in none of these. */
export interface SortedHits {
  wanted: EventId[];
  benign: EventId[];
  unknown: EventId[];
}

export function sortHits({ labels, targets }: DetectionSetup, hits: Iterable<EventId>): SortedHits {
  const wanted = new Set(targets.map(({ id }) => id));
  const sorted = groupBy([...hits].sort(compareBytewise), (id) =>
    wanted.has(id) ? "wanted" : labels.meaningOf(id),
  );
  return {
    wanted: sorted.get("wanted") ?? [],
    benign: sorted.get("benign") ?? [],
    unknown: sorted.get("unknown") ?? [],
  };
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
  const attacks = [...groupBy(targets, (target) => target.attack ?? target).values()];
  const uncaught = attacks.filter((events) => !events.some(({ id }) => hits.has(id)));
  const counts = { attacks: attacks.length, attacksCaught: attacks.length - uncaught.length };
  if (criterion.recallOf === "attacks") {
    return { ...counts, recall: counts.attacksCaught / counts.attacks, missed: uncaught.flat() };
  }
  const missed = targets.filter(({ id }) => !hits.has(id));
  return { ...counts, recall: (targets.length - missed.length) / targets.length, missed };
}
