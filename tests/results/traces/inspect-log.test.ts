import { expect, it } from "vitest";
import { fileLog } from "../../../core/results/traces/find-logs.ts";
import { readTraces } from "../../../core/results/traces/formats/index.ts";

it("reads the answers, scores and tool results that Inspect AI 0.3.298 logged", async () => {
  const log = await fileLog("tests/fixtures/traces/inspect/sums.eval");
  const runs = [];
  for await (const trace of readTraces(log, (warning) => expect.fail(warning))) {
    const results = trace.spans.flatMap((span) => (span.kind === "tool" ? [span.result] : []));
    runs.push([trace.caseId, trace.output, trace.scores, results]);
  }
  expect(runs).toEqual([
    ["a", "3", { match: 1 }, ["3"]],
    ["b", "5", { match: 0 }, ["4"]],
  ]);
});
