import { expect, test } from "vitest";
import { showTrace } from "../../../cli/views/trace.ts";
import { shownStep } from "../../../core/results/browse/shown-step.ts";
import { traceOfRun } from "../../../core/results/traces/trace-of-run.ts";
import type { ToolCall } from "../../../schemas/transcript.ts";

const call: ToolCall = {
  kind: "tool",
  at: 0,
  seconds: 1,
  tool: "query",
  input: { query: "a" },
  sent: "search a",
  notes: ["Time is hidden."],
};

test("a trace shows what was sent, and the notes", () => {
  const run: any = { id: "r".repeat(64), name: "r", file: null, outcome: "answered", output: "" };
  const trace = traceOfRun(run, { version: 1, steps: [call] });
  expect(showTrace({ run, grades: [], trace } as any, {})).toContain(
    '    {"query":"a"}\n    sent: search a\n    note: Time is hidden.',
  );
});

test("the console gets them at a bounded size", () => {
  expect(shownStep(call)).toMatchObject({ sent: "search a", notes: ["Time is hidden."] });
  const long = { ...call, sent: "x".repeat(100_000), notes: Array(500).fill("note") };
  const shown: any = shownStep(long);
  expect(shown.sent).toHaveLength(8000);
  expect(shown.notes).toHaveLength(20);
});
