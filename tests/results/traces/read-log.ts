import type { Log } from "../../../core/results/traces/formats/format.ts";
import { readTraces } from "../../../core/results/traces/formats/index.ts";
import { Trace } from "../../../schemas/trace.ts";

/** Every trace must fit the schema, and there must be one at least. */
export async function readLog(log: Log) {
  const traces: Trace[] = [];
  const warnings: string[] = [];
  for await (const trace of readTraces(log, (warning) => warnings.push(warning))) {
    traces.push(Trace.parse(trace));
  }
  return { traces, trace: Trace.parse(traces[0]), warnings };
}

/** Read in pieces of a given size, which may split any token or character. */
export function readText(text: string | Buffer, piece = Infinity) {
  const bytes = Buffer.from(text);
  async function* read(start = 0, end = bytes.length) {
    for (let at = start; at < end; at += piece) yield bytes.subarray(at, Math.min(end, at + piece));
  }
  return readLog({ name: "log", size: bytes.length, read });
}

export function lines(...records: unknown[]) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

export function callsOf({ spans }: Trace) {
  return spans
    .filter((span) => span.kind === "tool")
    .map(({ name, input, result, error }) => ({ name, input, result, error }));
}
