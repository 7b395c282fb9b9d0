import { idOf, type Event } from "../event-id.ts";
import { eventsWithIds } from "../event-scope.ts";
import type { Trial } from "../trial.ts";
import type { Random } from "./random.ts";

const ATTEMPTS_IN_SHAPE = 8;

/** The events under ids that no other has, in the look and order of the old ones where they can be. */
export async function withFreshIds(
  { scope, labels }: Trial,
  events: readonly Event[],
  random: Random,
): Promise<Event[]> {
  const { idFields } = scope.table;
  const isCounter = (field: string): boolean => events.every((event) => isWhole(event[field]));
  const field = idFields.findLast(isCounter) ?? idFields.at(-1) ?? "";

  for (let attempt = 1; ; attempt++) {
    const step = random.between(1, 4 ** Math.min(attempt + 1, 20));
    const suffix = attempt > ATTEMPTS_IN_SHAPE ? `-${step}` : "";
    const renew = (old: Event[string] = null): string | number => {
      if (typeof old === "number") return old + step;
      const text = typeof old === "string" ? old : "";
      return isWhole(text) ? String(BigInt(text) + BigInt(step)) : scramble(text, random) + suffix;
    };
    const renewed = events.map((event) => ({ ...event, [field]: renew(event[field]) }));
    const ids = renewed.map((event) => idOf(event, idFields) ?? "");
    if (new Set(ids).size < ids.length || ids.some((id) => labels.byId.has(id))) continue;
    if ((await eventsWithIds(scope, ids)).size === 0) return renewed;
  }
}

function isWhole(value: unknown): boolean {
  return typeof value === "number" || (typeof value === "string" && /^\d+$/.test(value));
}

function scramble(id: string, random: Random): string {
  return id.replace(/\d/g, () => String(random.between(0, 9)));
}
