// Finds the alerts that are noise, and the events that make them so.
import { unique } from "../../base/values.ts";
import { compareBytewise } from "../../base/system.ts";
import type { Alert } from "./alerts.ts";
import type { Event, EventId } from "./event-id.ts";
import { eventsWithIds, type Selection } from "./event-scope.ts";
import { eventsBehind, eventsHolding, namesIn } from "./shown-events.ts";
import type { Trial } from "./trial.ts";
import { keyOf, vanished } from "./vanished.ts";

export interface Noise {
  /** `unknown` if it is noise only where events that have no label are benign. */
  meaning: "benign" | "unknown";
  /** The events of that meaning behind it, as far as they are known. */
  events: EventId[];
  /** Absent if the alert is one event. */
  row?: Event;
}

/** In order, and each once. */
export function eventsOf(noise: readonly Noise[]): EventId[] {
  return unique(noise.flatMap(({ events }) => events)).sort(compareBytewise);
}

/** The alerts that name a benign event, or one with no label. */
export function noiseByIds(trial: Trial): Map<Alert, Noise> {
  const noise = new Map<Alert, Noise>();
  for (const alert of trial.alerts) blame(noise, trial, alert, alert.events);
  return noise;
}

/** Those, the alerts that outlast the attacks, and those that show what only other events hold. */
export async function falseAlerts(
  trial: Trial,
  vanishing: ReadonlySet<Alert>,
): Promise<Map<Alert, Noise>> {
  const noise = noiseByIds(trial);
  const open = trial.alerts.filter((alert) => noise.get(alert)?.meaning !== "benign");
  const lasting = open.filter((alert) => !vanishing.has(alert));
  const telling = open.filter((alert) => vanishing.has(alert) && alert.showsMore);
  if (lasting.length > 0) await blameLasting(noise, trial, lasting);
  if (telling.length > 0) await blameMixed(noise, trial, telling);
  return noise;
}

/** An alert that benign events raise by themselves is false, whatever the others are. */
async function blameLasting(
  noise: Map<Alert, Noise>,
  trial: Trial,
  alerts: readonly Alert[],
): Promise<void> {
  const doubted = await needingUnknowns(trial, trial.marked);
  const unnamed = alerts.filter((alert) => !noise.has(alert));
  for (const alert of unnamed) {
    const { row } = alert;
    noise.set(alert, { meaning: doubted.has(row) ? "unknown" : "benign", events: [], row });
  }
  const waiting = unnamed.filter((alert) => noise.get(alert)?.meaning === "unknown");
  const behind = await eventsBehind(
    trial.scope,
    waiting.map(({ row }) => row),
  );
  for (const [at, alert] of waiting.entries()) {
    const ids = [...(behind[at]?.keys() ?? [])];
    const isUnknown = (id: EventId): boolean => meaningOf(trial, id) === "unknown";
    blame(noise, trial, alert, ids.filter(isUnknown));
  }
}

/** The rows that vanish with the events that have no label, and those that go `alongWith` them. */
async function needingUnknowns(trial: Trial, alongWith: readonly EventId[]): Promise<Set<Event>> {
  const { labels, scope, alerts, marked } = trial;
  const labelled = (meaning: string): EventId[] =>
    [...labels.byId].flatMap(([id, label]) => (label.meaning === meaning ? id : []));
  const unknown = labelled("unknown");
  const isRestBenign = scope.table.labels.unlabelled === "benign";
  if (isRestBenign && unknown.length === 0) return new Set();
  const gone = new Set(alongWith);
  const selection: Selection = isRestBenign
    ? { without: [...unknown, ...alongWith] }
    : { only: [...labelled("benign"), ...marked.filter((id) => !gone.has(id))] };
  return vanished(
    alerts.map(({ row }) => row),
    await trial.rowsOn(selection),
  );
}

/**
 * A rule may weigh an attack against normal activity, but its alert must not show that activity. It
 * does if it has a text that neither the attack nor the rule accounts for, and another event holds.
 */
async function blameMixed(
  noise: Map<Alert, Noise>,
  trial: Trial,
  alerts: readonly Alert[],
): Promise<void> {
  const { scope, marked, events } = trial;
  const alone = await trial.rowsOn({ only: marked });
  const rows = alerts.map(({ row }) => row);
  const needy = vanished(
    trial.alerts.map(({ row }) => row),
    alone,
  );
  const leaning = alerts.filter(({ row }) => needy.has(row));
  // So many can differ only by what other events add, be it a time or a number.
  if (unique(leaning.map(({ row }) => keyOf(row))).length > marked.length) {
    const doubted = await needingUnknowns(trial, []);
    for (const alert of leaning.filter((one) => !noise.has(one))) {
      const meaning = doubted.has(alert.row) ? "unknown" : "benign";
      noise.set(alert, { meaning, events: [], row: alert.row });
    }
  }

  const explained = new Set(namesIn([...alone, ...events.values()]));
  const foreignIn = (row: Event): string[] => namesIn(row).filter((text) => !explained.has(text));
  if (rows.flatMap(foreignIn).length === 0) return;
  for (const text of namesIn([...(await eventsWithIds(scope, marked)).values()]))
    explained.add(text);
  const holders = await eventsHolding(scope, rows.flatMap(foreignIn));
  for (const alert of alerts) {
    const ids = foreignIn(alert.row).flatMap((text) => [...(holders.get(text)?.keys() ?? [])]);
    blame(noise, trial, alert, unique(ids));
  }
}

/** Marks the alert as noise if any of these events is benign, or else has no label. */
function blame(noise: Map<Alert, Noise>, trial: Trial, alert: Alert, ids: EventId[]): void {
  for (const meaning of ["benign", "unknown"] as const) {
    const events = ids.filter((id) => meaningOf(trial, id) === meaning);
    if (events.length === 0) continue;
    const isOneEvent = alert.isEvent && ids === alert.events;
    noise.set(alert, { meaning, events, ...(!isOneEvent && { row: alert.row }) });
    return;
  }
}

function meaningOf({ wanted, labels }: Trial, id: EventId): string {
  return wanted.has(id) ? "malicious" : labels.meaningOf(id);
}
