import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { exportTrace } from "../../core/results/traces/export/export-traces.ts";
import { fileLog } from "../../core/results/traces/find-logs.ts";
import { detectFormat } from "../../core/results/traces/formats/index.ts";
import type { Trace } from "../../schemas/trace.ts";
import { callsOf, readLog, readText } from "../results/traces/read-log.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

const HAIKU = "claude-code/t9-haiku/190cf11f-e0b4-4fbc-ad84-cc3587d529bc.jsonl";
const SONNET = "claude-code/t9-sonnet/bc678df3-22ec-4500-823c-47596071062f.jsonl";
const TERMINUS = "atif/terminus_2_hello-world-context-summarization-linear-history.trajectory";
const ROLLOUT = "codex/rollout-2026-02-23T12-41-04-019c8a4d-8f45-7010-8b5d-7fad920aa6f9.jsonl";

const LOGS = [
  "atif/claude-code-t9-haiku.trajectory.json",
  "atif/claude-code-t9-sonnet.trajectory.json",
  "atif/openhands_hello-world.trajectory.json",
  `${TERMINUS}.json`,
  `${TERMINUS}.cont-1.json`,
  HAIKU,
  SONNET,
  ...["agent-atest01", "agent_session", "compaction_session", "tool_call_conversation"].map(
    (name) => `claude-code/handwritten/${name}.jsonl`,
  ),
  ...[2, 4, 5].map((number) => `codex/exec-json/stream-output-${number}.jsonl`),
  "codex/handwritten/tool-calls.jsonl",
  ROLLOUT,
  "codex/rollout-2026-02-23T20-34-25-019c8bfe-ec25-79e0-97d7-bda6a9c575ff.jsonl",
  "otel/k8s.json",
  "otel/tempo_export_with_batches.json",
];

/** What marks one tool call in a log's text, so that it is counted without the reader. */
const CALL_MARKS = {
  atif: /"function_name":/g,
  "claude-code": /"type": ?"tool_use"/g,
  codex: /"type": ?"\w+_call"|"item.completed".*"command_execution"/g,
  otel: /"execute_tool \w+"/g,
};

const pathOf = (log: string) => sharedData(`agent-logs/${log}`);
const traceOf = async (log: string) => (await readLog(await fileLog(pathOf(log)))).trace;
const modelsOf = ({ spans }: Trace) => spans.filter((span) => span.kind === "model");

describe.skipIf(!hasSharedData)("real logs of agents", () => {
  test.each(LOGS)("%s has the tool calls of its text, also when exported", async (log) => {
    const format = log.split("/")[0] as keyof typeof CALL_MARKS;
    expect(await detectFormat(await fileLog(pathOf(log)))).toBe(format);
    const trace = await traceOf(log);
    const marks = readFileSync(pathOf(log), "utf8").match(CALL_MARKS[format]) ?? [];
    expect(callsOf(trace)).toHaveLength(marks.length);
    for (const target of ["otlp", "atif"] as const) {
      const { trace: back } = await readText(exportTrace(trace, target));
      expect(callsOf(back)).toEqual(callsOf(trace));
      expect([back.output, back.outcome, back.task]).toEqual([
        trace.output,
        trace.outcome,
        trace.task,
      ]);
    }
  });

  test.each([
    [HAIKU, "atif/claude-code-t9-haiku.trajectory.json"],
    [SONNET, "atif/claude-code-t9-sonnet.trajectory.json"],
  ])("%s reads as Harbor's conversion of it does", async (session, trajectory) => {
    const told = (trace: Trace) => ({
      run: [trace.name, trace.variant, trace.task, trace.output, trace.outcome],
      calls: callsOf(trace).map(({ name, input, error }) => [name, input, error !== undefined]),
      tokens: modelsOf(trace).map((span) => [span.inputTokens, span.outputTokens]),
    });
    expect(told(await traceOf(session))).toEqual(told(await traceOf(trajectory)));
  });

  test("a rollout's model calls add up to its last total", async () => {
    const totals = readFileSync(pathOf(ROLLOUT), "utf8").match(
      /(?<="total_token_usage":\{"input_tokens":)\d+/g,
    );
    const tokens = modelsOf(await traceOf(ROLLOUT)).map((span) => span.inputTokens ?? NaN);
    expect(tokens.reduce((total, count) => total + count)).toBe(Number(totals?.at(-1)));
  });

  test.each([
    ["otel/k8s.json", 1],
    ["otel/tempo_export_with_batches.json", 2],
  ])("%s has one model call for each request to OpenAI", async (log, requests) => {
    const trace = await traceOf(log);
    expect(modelsOf(trace)).toHaveLength(requests);
    expect(trace.task).toMatch(/^list all helm releases/i);
    expect(trace.output).toMatch(/helm/i);
  });
});
