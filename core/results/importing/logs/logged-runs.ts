import type { Hash } from "../../../../schemas/primitives.ts";
import type { Span, Trace } from "../../../../schemas/trace.ts";
import type { Step } from "../../../../schemas/transcript.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { sha256 } from "../../../base/data.ts";
import { truncate } from "../../../base/values.ts";
import { logsAt, type FoundLog } from "../../traces/find-logs.ts";
import type { Warn } from "../../traces/formats/format.ts";
import { readTraces } from "../../traces/formats/index.ts";
import { isLog } from "./is-log.ts";
import type { ImportLogsOptions } from "../options.ts";
import { askedIn } from "./task-text.ts";
import type { RunAccount } from "../../../../schemas/run.ts";
import { openedResult } from "../../traces/opened-result.ts";

type Kept = "place" | "caseId" | "variant" | "outcome" | "expected" | "scorer" | "scorings";

/** A trace without its bulk, so that all of an import can be checked before any is stored. */
export interface LoggedRun extends Pick<Trace, Kept> {
  file: string;
  round: number;
  /** Let go of once the run has its case, since a prompt may be most of a run. */
  asked: string | undefined;
  /** The reply, if a scorer failed it and its case is still to be made. */
  failedOutput: string | undefined;
  hasChoices: boolean;
  outputHash: Hash;
  callsHash: Hash;
}

export interface ReadLog extends FoundLog {
  runs: LoggedRun[];
}

export interface LogReading extends ImportLogsOptions {
  /** Of the dataset as it is now. Absent if the logs are to make it. */
  hash: Hash | undefined;
}

export async function readLogs(
  options: LogReading,
  warn: Warn,
  onRun: (run: LoggedRun) => void,
): Promise<ReadLog[]> {
  const logs: ReadLog[] = [];
  let count = 0;
  for (const { log, format } of await findLogs(options.files, warn)) {
    const runs: LoggedRun[] = [];
    for await (const trace of readTraces(log, warn)) {
      requireSamePin(log.name, trace, options);
      const run = loggedRun(log.name, trace, options);
      runs.push(run);
      onRun(run);
      if (++count % 100 === 0) options.onProgress?.(count);
    }
    if (runs.length === 0) warn(`${log.name} holds no runs.`);
    logs.push({ log, format, runs });
  }
  if (count > 0) return logs;
  const message = `There are no runs in ${options.files.join(", ")}.`;
  throw new GroundsealError("invalid-input", message, "Check that the harness logged its samples.");
}

/** A run that was made on other bytes must not be scored as if it had seen these. */
function requireSamePin(file: string, trace: Trace, { dataset, hash }: LogReading): void {
  const other = hash && trace.datasetHashes?.find((named) => named !== hash);
  if (!hash || other === undefined) return;
  const message = `was made on the pin ${truncate(other, 80)}, and ${dataset} has the hash ${hash}`;
  throw new GroundsealError(
    "unexpected-hash",
    `${file} ${message}. Nothing was imported.`,
    `Import it in a checkout of that version, which \`groundseal log ${dataset}\` may list, or run it again on this one.`,
    [{ code: "unexpected-hash", path: file, message }],
  );
}

async function findLogs(paths: readonly string[], warn: Warn): Promise<FoundLog[]> {
  const found: FoundLog[] = [];
  for (const path of paths) found.push(...(await logsAt(path, warn)));
  for (const { log } of found) {
    if (await isLog(log.name)) continue;
    const message = `${log.name} is a table of answers, since its rows have an \`output\`.`;
    throw new GroundsealError("invalid-input", message, "Import it by itself, as a table.");
  }
  return found;
}

function loggedRun(file: string, trace: Trace, options: ImportLogsOptions): LoggedRun {
  const { idPrefix = "", variant = trace.variant, round: first = 1 } = options;
  const { place, caseId, round = 1, outcome, expected, scorer, scorings } = trace;
  const isFailed = scorings?.some(({ passed }) => passed === false);
  return {
    file,
    place,
    caseId: caseId === undefined ? undefined : idPrefix + caseId,
    variant,
    round: first + round - 1,
    outcome,
    expected,
    scorer,
    scorings,
    asked: askedIn(trace),
    failedOutput: options.withCases && isFailed ? trace.output : undefined,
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

export function accountOfTrace(trace: Trace, source: string): RunAccount & { claim: string } {
  const { place, reason } = trace;
  return { version: 1, steps: stepsOf(trace), reason, claim: source, origin: { source, place } };
}

/** A time that the log does not give is 0. */
function stepsOf({ spans }: Trace): Step[] {
  const timeOf = ({ startedAt = "" }: Span): number => Date.parse(startedAt);
  const start = spans.map(timeOf).reduce((first, time) => (time < first ? time : first), Infinity);
  return spans.flatMap((span): Step[] => {
    const { name, seconds = 0, error } = span;
    const timed = { at: (timeOf(span) - start) / 1000 || 0, seconds };
    if (span.kind === "tool") {
      const { result, isError } = openedResult(span.result);
      const failure = error ?? (isError ? "The tool reported an error." : undefined);
      return [{ kind: "tool", ...timed, tool: name, input: span.input, result, error: failure }];
    }
    if (span.kind !== "model") return [];
    const { inputTokens, outputTokens, costUsd, text } = span;
    return [
      { kind: "model", ...timed, model: name, inputTokens, outputTokens, costUsd, text, error },
    ];
  });
}
