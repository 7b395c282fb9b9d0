import { expect, test } from "vitest";
import { quoteProblem } from "../../../core/grading/judges/quotes.ts";

function asked(query: string) {
  const result = { rows: [{ image: "procdump.exe" }] };
  const call = {
    kind: "tool",
    at: 0,
    seconds: 0,
    tool: "query",
    input: { query },
    result,
  } as const;
  return {
    criterion: "Names the tool.",
    layer: "evidence" as const,
    input: "",
    output: "",
    steps: [call],
  };
}

test("a quote counts if the evidence returned it, and not if the agent's own query supplied it", () => {
  expect(quoteProblem(["procdump.exe"], asked("SELECT image FROM events"))).toBeUndefined();
  expect(quoteProblem(["procdump.exe"], asked("SELECT 'procdump.exe' AS image"))).toContain(
    "in no tool result",
  );
});
