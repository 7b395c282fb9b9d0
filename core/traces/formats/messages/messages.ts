import type { Trace } from "../../../../schemas/trace.ts";
import { CUT_OFF } from "../cut-off.ts";
import type { Log, TraceFormat, Warn } from "../format.ts";
import { fieldsOf } from "../json/fields.ts";
import { isJsonLines } from "../json/is-json-lines.ts";
import { jsonDocument } from "../json/json-document.ts";
import { jsonItems, type JsonItem } from "../json/json-items.ts";
import { jsonLines } from "../json/json-lines.ts";
import { logHead } from "../json/log-text.ts";
import { conversationTrace, MESSAGE_KEYS } from "./conversation-trace.ts";

type Entry = Omit<JsonItem, "index"> & { place: string };

/** OpenAI-style message lists, alone or many to a file. */
export const messages: TraceFormat = {
  recognises: (head) =>
    /^\s*[[{]/.test(head.toString()) && /"role"\s*:\s*"|"traj"\s*:\s*\[/.test(head.toString()),
  traces,
};

async function* traces(log: Log, warn: Warn): AsyncGenerator<Trace> {
  const loose: Entry[] = [];
  let runs = 0;
  for await (const entry of entries(log, warn)) {
    const { value, place, bytes, isCutOff } = entry;
    if (isConversation(value)) {
      runs++;
      const trace = conversationTrace(value, place, (pointer) =>
        place.startsWith("line") ? place : place.replace(/\/$/, "") + pointer,
      );
      yield { ...trace, bytes, ...(isCutOff && CUT_OFF) };
    } else loose.push(entry);
  }
  if (runs === 0 && loose.some(({ value }) => "role" in fieldsOf(value))) {
    const values = loose.map(({ value }) => value);
    const trace = conversationTrace(
      values,
      "/",
      (pointer, index) => loose[index]?.place ?? pointer,
    );
    yield { ...trace, ...(loose.at(-1)?.isCutOff && CUT_OFF) };
  } else {
    for (const { place } of loose) warn(`${log.name} has no list of messages at ${place}.`);
  }
}

async function* entries(log: Log, warn: Warn): AsyncGenerator<Entry> {
  if (await isJsonLines(log)) {
    for await (const item of jsonLines(log, warn)) yield { ...item, place: `line ${item.line}` };
  } else if ((await logHead(log)).toString().trimStart().startsWith("[")) {
    for await (const item of jsonItems(log, [], warn)) yield { ...item, place: `/${item.index}` };
  } else {
    const warnings: string[] = [];
    const value = await jsonDocument(log, (message) => warnings.push(message));
    for (const warning of warnings) warn(warning);
    yield { value, place: "/", ...(warnings.length > 0 && { isCutOff: true }) };
  }
}

function isConversation(value: unknown): boolean {
  return Array.isArray(value) || MESSAGE_KEYS.some((key) => Array.isArray(fieldsOf(value)[key]));
}
