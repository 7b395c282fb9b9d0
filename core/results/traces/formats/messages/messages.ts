import type { Trace } from "../../../../../schemas/trace.ts";
import { CUT_OFF } from "../cut-off.ts";
import type { Log, TraceFormat, Warn } from "../format.ts";
import { fieldsOf } from "../json/fields.ts";
import { logRecords, placeWithin, recordOf, type LogRecord } from "../json/log-records.ts";
import { soleRecord } from "../json/sole-record.ts";
import { conversationTrace, MESSAGE_KEYS } from "./conversation-trace.ts";

/** OpenAI-style message lists, alone or many to a file. */
export const messages: TraceFormat = {
  recognises: (head) =>
    /^\s*[[{]/.test(head.toString()) && /"role"\s*:\s*"|"traj"\s*:\s*\[/.test(head.toString()),
  traces,
  alone: { read: async (part, place) => recordTrace(await soleRecord(part), place), lacks: [] },
};

async function* traces(log: Log, warn: Warn): AsyncGenerator<Trace> {
  const loose: LogRecord[] = [];
  const cuts: string[] = [];
  let runs = 0;
  for await (const record of logRecords(log, warn, (cut) => cuts.push(cut))) {
    const { value, place, bytes, isCutOff } = record;
    const trace = recordTrace(value, place);
    if (trace) {
      runs++;
      yield { ...trace, bytes, ...(isCutOff && CUT_OFF) };
    } else loose.push(runs === 0 ? record : recordOf({ value: null }, place));
  }
  for (const cut of cuts) warn(cut);
  if (runs === 0 && loose.some(({ fields }) => "role" in fields)) {
    const values = loose.map(({ value }) => value);
    const trace = conversationTrace(values, "/", (pointer, at) => loose[at]?.place ?? pointer);
    yield { ...trace, ...(cuts.length > 0 && CUT_OFF) };
  } else {
    for (const { place } of loose) warn(`${log.name} has no list of messages at ${place}.`);
  }
}

function recordTrace(value: unknown, place: string): Trace | undefined {
  if (!isConversation(value)) return undefined;
  return conversationTrace(value, place, (pointer) => placeWithin(place, pointer));
}

function isConversation(value: unknown): boolean {
  return Array.isArray(value) || MESSAGE_KEYS.some((key) => Array.isArray(fieldsOf(value)[key]));
}
