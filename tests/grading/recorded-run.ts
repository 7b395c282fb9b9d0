import { allCases, environmentNamed } from "../../core/dataset/loading/dataset.ts";
import { gradersOf, gradeWith } from "../../core/grading/grades/graders.ts";
import { openForGrading } from "../../core/grading/grades/open-for-grading.ts";
import { openResources } from "../../core/grading/criteria/resources.ts";
import type { ToolCall } from "../../schemas/transcript.ts";
import { PROVISIONAL, quiz } from "./graded-dataset.ts";

type Json = ToolCall["input"];

export function call(
  tool: string,
  input: Json,
  reply: Pick<ToolCall, "result" | "error">,
): ToolCall {
  return { kind: "tool", at: 0, seconds: 0, tool, input, ...reply };
}

/** A query as the gateway records it. */
export function query(sql: string, rows: Record<string, Json>[], truncated = false) {
  const columns = Object.keys(rows[0] ?? { id: 0 }).map((name) => ({ name, type: "VARCHAR" }));
  return call("query", { query: sql }, { result: { columns, rows, truncated } });
}

export function caseWith(id: string, criteria: object[], task: object = {}) {
  return { id, task: { input: `Question ${id}`, ...task }, truth: { criteria } };
}

/** Loads the criteria as a dataset would, and gives a function that grades a run by one of them. */
export async function graderOf(criteria: Record<string, object>, task: object = {}) {
  const ids = Object.keys(criteria);
  const named = ids.map((id) => ({ id, ...criteria[id] }));
  const { workspace } = await quiz([caseWith("a", named, task)]);
  const dataset = await openForGrading(workspace, "quiz", PROVISIONAL);
  const placed = allCases(dataset)[0]!;
  const environment = environmentNamed(dataset, "main");
  const resources = openResources();
  const graders = await gradersOf({ workspace, dataset, environment, placed, resources });
  return (id: string, steps: ToolCall[] | undefined, output = "") =>
    gradeWith(graders[ids.indexOf(id)]!.grader, {
      ...placed,
      variantHash: "",
      round: 1,
      output,
      steps,
    });
}
