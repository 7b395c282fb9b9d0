import type { Span, ToolSpan, Trace } from "../../../../schemas/trace.ts";
import { CUT_OFF, type Log, type Warn } from "./format.ts";
import { logRecords, type LogRecord } from "./json/log-records.ts";
import { sum } from "../../../base/values.ts";

export type Ending = Pick<Trace, "outcome" | "reason">;
export type Position = Pick<Span, "place" | "startedAt" | "parent">;

export const ANSWERED: Ending = { outcome: "answered" };
export const INTERRUPTED: Ending = { outcome: "harness-fault", reason: "The run was interrupted." };

/** A run as it builds up from a log of events. */
export class Session {
  readonly spans: Span[] = [];
  /** How the run stands if the log ends here. */
  ending: Ending = CUT_OFF;
  /** What the log states outright, which overrules what the spans suggest. */
  readonly stated: Partial<Trace> = {};
  readonly #calls = new Map<string | undefined, number>();

  add<Added extends Span>(span: Added): Added {
    if (span.kind === "tool") this.#calls.set(span.loggedId, this.spans.length);
    this.spans.push(span);
    return span;
  }

  /** Of the latest tool call with this id. */
  indexOfCall(id: string | undefined): number | undefined {
    return id === undefined ? undefined : this.#calls.get(id);
  }

  answer(id: string | undefined, at: Position, reply: Pick<ToolSpan, "result" | "error">): void {
    const call = this.spans[this.#calls.get(id) ?? -1];
    if (call?.kind === "tool") {
      Object.assign(call, reply, { seconds: secondsBetween(call.startedAt, at.startedAt) });
    } else this.add({ kind: "other", ...at, name: "result without a call", loggedId: id });
  }
}

export interface SessionReader {
  /** Where a record with another id follows, another run starts. */
  idOf(record: LogRecord): string | undefined;
  read(records: LogRecord[]): Session;
}

export async function* sessionTraces(
  log: Log,
  warn: Warn,
  reader: SessionReader,
): AsyncGenerator<Trace> {
  for await (const records of recordsByRun(logRecords(log, warn), reader)) {
    const { spans, ending, stated } = reader.read(records);
    const place = records[0]?.place ?? "/";
    if (ending === CUT_OFF) warn(`${log.name} ends before the run at ${place} does.`);
    const facts = Object.entries<unknown>(stated).filter(([, value]) => value !== undefined);
    yield {
      place,
      name: place,
      ...summaryOf(spans),
      ...Object.fromEntries(facts),
      ...ending,
      spans,
    };
  }
}

async function* recordsByRun(
  records: AsyncIterable<LogRecord>,
  reader: SessionReader,
): AsyncGenerator<LogRecord[]> {
  let run: LogRecord[] = [];
  let current: string | undefined;
  for await (const record of records) {
    const id = reader.idOf(record) ?? current;
    if (current !== undefined && id !== current) {
      yield run;
      run = [];
    }
    current = id;
    run.push(record);
  }
  if (run.length > 0) yield run;
}

type Summary = Pick<Trace, "task" | "variant" | "output" | "costUsd" | "seconds">;

/** What spans tell of their run. Only the `own` ones, no subagent's, give the task and answer. */
export function summaryOf(
  spans: Span[],
  own: Span[] = spans.filter(({ parent }) => parent === undefined),
): Summary {
  const replies = own.filter((span) => span.kind === "model");
  const costs = spans.flatMap((span) => (span.kind === "model" ? [span.costUsd] : []));
  const known = costs.filter((cost) => cost !== undefined);
  return {
    task: own.filter((span) => span.kind === "message").find(({ name }) => name === "user")?.text,
    variant: replies.findLast(({ name }) => name !== UNNAMED_MODEL)?.name,
    output: replies.findLast(({ text }) => text)?.text ?? "",
    costUsd: known.length > 0 && known.length === costs.length ? sum(known) : undefined,
    seconds: secondsOf(spans),
  };
}

export const UNNAMED_MODEL = "assistant";

function secondsBetween(start?: string, end?: string): number | undefined {
  if (start === undefined || end === undefined) return undefined;
  return Math.max(0, Date.parse(end) - Date.parse(start)) / 1000;
}

function secondsOf(spans: Span[]): number | undefined {
  let first = Infinity;
  let last = -Infinity;
  for (const { startedAt, seconds = 0 } of spans) {
    if (startedAt === undefined) continue;
    first = Math.min(first, Date.parse(startedAt));
    last = Math.max(last, Date.parse(startedAt) + seconds * 1000);
  }
  return last > first ? Math.round(last - first) / 1000 : undefined;
}
