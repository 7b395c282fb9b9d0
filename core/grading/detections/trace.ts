// Finds the attacks behind an alert that names none of their events.
import type { Alert } from "./alerts.ts";
import { contributors } from "./contributors.ts";
import type { Event, EventId } from "./event-id.ts";
import { namesIn } from "./shown-events.ts";
import type { Hunt, Trial } from "./trial.ts";
import { vanished } from "./vanished.ts";

export interface Catches {
  catching: Alert[];
  caught: EventId[];
  undecided: EventId[];
}

/** The `alerts` vanish with the attacks. A goal with an event that is `named` is caught already. */
export async function trace(
  trial: Trial,
  alerts: readonly Alert[],
  named: ReadonlySet<EventId>,
): Promise<Catches> {
  const { goals, neutral, idColumns } = trial;
  if (alerts.length === 0) return { catching: [], caught: [], undecided: [] };
  // Counts, times and ids differ when there are fewer events. Whom an alert is about does not.
  const isPlain = ([column, cell]: [string, unknown]): boolean =>
    typeof cell === "string" && !idColumns.flat().includes(column);
  const subjectOf = (row: Event): string =>
    JSON.stringify(namesIn(Object.fromEntries(Object.entries(row).filter(isPlain))));
  const subjects = new Set(alerts.map(({ row }) => subjectOf(row)));
  const raised = new Set<string>();
  const caught: EventId[] = [];
  const undecided: EventId[] = [];

  let open = goals.filter((goal) => !goal.some((id) => named.has(id)));
  // Neutral events may complete an alert, or keep it up after the attack is gone.
  for (const aside of neutral.length > 0 ? [neutral, []] : [[]]) {
    if (open.length === 0) break;
    const keeping = (some: Hunt["goals"]): Promise<Event[]> =>
      trial.rowsOn({ without: [...open.filter((goal) => !some.includes(goal)).flat(), ...aside] });
    const background = await keeping([]);
    const result = await contributors(open, async (some) => {
      const added = [...vanished(await keeping(some), background)].map(subjectOf);
      const real = added.filter((subject) => subjects.has(subject));
      for (const subject of real) raised.add(subject);
      return real.length > 0;
    });
    caught.push(...result.found.flat());
    undecided.push(...result.undecided.flat());
    open = open.filter((goal) => !result.found.includes(goal));
  }
  return { catching: alerts.filter(({ row }) => raised.has(subjectOf(row))), caught, undecided };
}
