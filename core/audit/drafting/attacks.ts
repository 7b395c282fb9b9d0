import type { Event, EventId } from "../../grading/detections.ts";
import { groupBy, unique } from "../../base/values.ts";
import { readRoles, type Reading } from "./roles.ts";

/**
 * The attack that each event belongs to. One hit catches an attack, so each tool has its own. In a
 * log of calls, which names no program, the calls of one kind or of one client go together.
 */
export function attacksOf(
  caseId: string,
  events: ReadonlyMap<EventId, Event>,
): Map<EventId, string> {
  const read = [...events].map(([id, event]) => ({ id, ...readRoles(event) }));
  const firstCall = firstCalls(read.filter(({ main }) => !main.tool));
  const tools = read.map((one) => ({
    id: one.id,
    tool: programOf(one) ?? firstCall.get(callOf(one)) ?? "",
  }));
  const isOne = unique(tools.map(({ tool }) => tool)).length === 1;
  return new Map(tools.map(({ id, tool }) => [id, isOne || !tool ? caseId : `${caseId}/${tool}`]));
}

/** `procdump.exe` and `procdump64.exe` are one tool. */
function programOf({ main }: Reading): string | undefined {
  const name = main.tool?.at(-1)?.toLowerCase();
  return name?.replace(/(?<=.)(?:[._-]?x?(?:32|64|86))?(?:\.exe)?$/, "");
}

function callOf({ main }: Reading): string {
  return main.action?.[0] ?? "";
}

/** For each kind of call, the first of the kinds that it is joined to by a client that made both. */
function firstCalls(readings: readonly Reading[]): Map<string, string> {
  const first = new Map(readings.map((reading) => [callOf(reading), callOf(reading)]));
  const byClient = groupBy(readings, ({ main, client }) =>
    JSON.stringify([main.who, main.origin, client]),
  );
  for (const made of byClient.values()) {
    const joined = unique(made.map((reading) => first.get(callOf(reading)) ?? ""));
    for (const [call, head] of first) if (joined.includes(head)) first.set(call, joined[0] ?? head);
  }
  return first;
}
