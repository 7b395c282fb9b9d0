import type { Trace } from "../../../../../schemas/trace.ts";
import { CUT_OFF, type Log, type TraceFormat, type Warn } from "../format.ts";
import { fieldsOf, amountOf, countOf, labelOf, listOf, type Fields } from "../json/fields.ts";
import { logRecords, placeWithin, recordOf, type LogRecord } from "../json/log-records.ts";
import { soleRecord } from "../json/parse-record.ts";
import { messageSpans } from "./message-spans.ts";

/** OpenAI-style message lists, alone or many to a file. */
export const messages: TraceFormat = {
  recognises: (head) =>
    /^\s*[[{]/.test(head.toString()) && /"role"\s*:\s*"|"traj"\s*:\s*\[/.test(head.toString()),
  traces,
  alone: { read: async (part, place) => recordTrace(await soleRecord(part), place), lacks: [] },
};

const MESSAGE_KEYS = ["messages", "traj", "trajectory", "conversation"];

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

/** A run from a list of messages, or from a record that holds one. */
function conversationTrace(
  value: unknown,
  place: string,
  placeOf: (pointer: string, index: number) => string,
): Trace {
  const record = fieldsOf(value);
  const key = MESSAGE_KEYS.find((name) => Array.isArray(record[name]));
  const spans = messageSpans(listOf(key ? record[key] : value), (index) =>
    placeOf(key ? `/${key}/${index}` : `/${index}`, index),
  );
  const about = { ...fieldsOf(record.metadata), ...record };
  const caseId = labelOf(about.case ?? about.case_id ?? about.caseId ?? about.task_id ?? about.id);
  const round = roundOf(about);
  const hasReply = "output" in record || spans.some(({ kind }) => kind === "model");
  const error = labelOf(record.error ?? fieldsOf(record.info).error);
  const reason = error ?? (hasReply ? undefined : "The log has no message from the assistant.");
  const score = about.reward ?? about.score;
  const replies = spans.flatMap((span) => (span.kind === "model" && span.text ? [span.text] : []));
  return {
    place,
    name: caseId === undefined ? place : `${caseId}#${round ?? 1}`,
    caseId,
    variant: labelOf(about.variant ?? about.model),
    round,
    task: spans.flatMap((span) =>
      span.kind === "message" && span.name === "user" ? [span.text] : [],
    )[0],
    ...taskOfTauBench(fieldsOf(fieldsOf(record.info).task)),
    scores:
      typeof score === "number" ? { ["reward" in about ? "reward" : "score"]: score } : undefined,
    outcome: reason === undefined ? "answered" : "harness-fault",
    reason,
    output: labelOf(record.output) ?? replies.at(-1) ?? "",
    costUsd: amountOf(about.costUsd ?? about.cost_usd),
    seconds: amountOf(about.seconds),
    spans,
  };
}

/** Its simulated user opens each trial in other words, so the user's instruction is the task. */
function taskOfTauBench({ instruction, outputs }: Fields): Partial<Trace> {
  if (typeof instruction !== "string") return {};
  const expected = listOf(outputs).flatMap((output) => labelOf(output) ?? []);
  return { task: instruction, expected, scorer: { name: "outputs" } };
}

/** Rounds and epochs count from 1, and tau-bench's trials from 0. */
function roundOf(record: Fields): number | undefined {
  const trial = countOf(record.trial);
  const round = countOf(record.round ?? record.epoch) ?? (trial === undefined ? 0 : trial + 1);
  return round > 0 ? round : undefined;
}
