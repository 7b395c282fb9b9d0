import type { Hash } from "../../../schemas/primitives.ts";
import type { Trace } from "../../../schemas/trace.ts";
import type { Step } from "../../../schemas/transcript.ts";
import { GroundsealError } from "../../errors.ts";
import { sha256 } from "../../system/hash.ts";
import { fileLog } from "../../traces/file-log.ts";
import type { Log, Warn } from "../../traces/formats/format.ts";
import { detectFormat, FORMAT_NAMES, readTraces } from "../../traces/formats/index.ts";
import { stepsOf } from "./account-of-trace.ts";
import { isLog } from "./is-log.ts";
import type { ImportLogsOptions } from "./options.ts";
import { askedIn } from "./task-text.ts";

type Kept = "place" | "caseId" | "variant" | "outcome" | "expected" | "scorer";

/** A trace without its bulk, so that all of an import can be checked before any is stored. */
export interface LoggedRun extends Pick<Trace, Kept> {
  file: string;
  round: number;
  asked: string | undefined;
  hasChoices: boolean;
  outputHash: Hash;
  callsHash: Hash;
}

export interface ReadLog {
  log: Log;
  format: string;
  runs: LoggedRun[];
}

export async function readLogs(options: ImportLogsOptions, warn: Warn): Promise<ReadLog[]> {
  const logs: ReadLog[] = [];
  let count = 0;
  for (const file of options.files) {
    const log = await fileLog(file);
    const format = await detectFormat(log);
    if (format === undefined || !(await isLog(file))) {
      const hint = `Import a table of answers by itself. Logs may be: ${FORMAT_NAMES.join(", ")}.`;
      throw new GroundsealError("invalid-input", `${file} is not a harness's log.`, hint);
    }
    const runs: LoggedRun[] = [];
    for await (const trace of readTraces(log, warn)) {
      runs.push(loggedRun(file, trace, options));
      if (++count % 100 === 0) options.onProgress?.(count);
    }
    if (runs.length === 0) warn(`${file} holds no runs.`);
    logs.push({ log, format, runs });
  }
  if (count > 0) return logs;
  const message = `There are no runs in ${options.files.join(", ")}.`;
  throw new GroundsealError("invalid-input", message, "Check that the harness logged its samples.");
}

function loggedRun(file: string, trace: Trace, options: ImportLogsOptions): LoggedRun {
  const { idPrefix = "", variant = trace.variant, round: first = 1 } = options;
  const { place, caseId, round = 1, outcome, expected, scorer } = trace;
  return {
    file,
    place,
    caseId: caseId === undefined ? undefined : idPrefix + caseId,
    variant,
    round: first + round - 1,
    outcome,
    expected,
    scorer,
    asked: askedIn(trace),
    hasChoices: Boolean(trace.choices?.length),
    outputHash: sha256(trace.output),
    callsHash: hashOfCalls(stepsOf(trace)),
  };
}

/** Tells apart two runs that gave the same answer. */
export function hashOfCalls(steps: readonly Step[]): Hash {
  const calls = steps.flatMap((step) => (step.kind === "tool" ? [[step.tool, step.input]] : []));
  return sha256(JSON.stringify(calls));
}
