import { describe, expect, it } from "vitest";
import { fileLog } from "../../core/results/traces/find-logs.ts";
import { readTraces } from "../../core/results/traces/formats/index.ts";
import { Trace } from "../../schemas/trace.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

// Runs and tool calls were counted in the sources with Python's json and zipfile.
const LOGS = [
  ["tau-bench/gpt-4o-airline.json", 200, 1164],
  ["agent-logs/inspect/2025-02-11T15-17-00-05-00_popularity_dPiJifoWeEQBrfWsAopzWr.eval", 10, 0],
  ["agent-logs/inspect/2025-02-11T15-18-04-05-00_popularity_mj7khqpMM4GBCfVQozKgzB.eval", 10, 0],
  ["agent-logs/inspect/2025-05-12T20-28-13-04-00_no-samples.json", 0, 0],
  ["agent-logs/inspect/2025-05-12T20-28-13-04-00_popularity.json", 3, 0],
  ["agent-logs/inspect/2025-05-12T20-28-26-04-00_security-guide.json", 3, 0],
  [
    "agent-logs/inspect/2025-09-23T08-09-58-04-00_security-guide_LuxZJVwvymC3S3SyoJczxB.eval",
    16,
    0,
  ],
  [
    "agent-logs/inspect/2025-11-07T10-59-47-05-00_websearch-addition-problem_LqPDntDnkk4h2fSqQ8i6CE.eval",
    1,
    0,
  ],
  ["agent-logs/inspect/log_formats.eval", 1, 0],
  ["agent-logs/inspect/log_formats.json", 1, 0],
  ["agent-logs/inspect/log_read_sample.eval", 1, 0],
  ["agent-logs/inspect/log_read_sample.json", 1, 0],
  ["agent-logs/inspect/log_streaming.eval", 4, 0],
  ["agent-logs/inspect/mmlu-summary-choices.eval", 1, 0],
] as const;

describe.skipIf(!hasSharedData)("real logs", () => {
  it.each(LOGS)("%s has %i runs with %i answered tool calls", async (path, runs, calls) => {
    const traces = [];
    for await (const trace of readTraces(await fileLog(sharedData(path)), (warning) =>
      expect.fail(warning),
    )) {
      traces.push(Trace.parse(trace));
    }
    const tools = traces
      .flatMap(({ spans }) => spans)
      .filter((span) => span.kind === "tool" && span.result !== undefined);
    expect([traces.length, tools.length]).toEqual([runs, calls]);
    expect(JSON.stringify(traces)).not.toContain("attachment://");
  });
});
