import { z } from "zod";
import { Example } from "../../../schemas/judge-test.ts";
import { Step, ToolCall } from "../../../schemas/transcript.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Cells, ReadOptions } from "../../base/reading.ts";
import { Source } from "../../dataset/editing.ts";
import { contentKey, parseJsonAs } from "../../base/data.ts";
import { quote } from "../../base/values.ts";
import { shownCalls, type Question } from "../judges/prompt.ts";
import { packageFile } from "../../base/system.ts";

export type PlacedExample = Example & { line: number };

const REQUIRED = ["criterion", "input", "output", "label"];
const OPTIONAL = ["id", "kind", "subset", "reference", "layer", "steps", "labelledBy"];

/** People write a tool call without its timing. */
const WrittenCall = ToolCall.omit({ kind: true, at: true, seconds: true }).transform(
  (call): ToolCall => ({ kind: "tool", at: 0, seconds: 0, ...call }),
);
const WrittenSteps = z.array(z.union([Step, WrittenCall]));

const EXPECTED: Record<string, string> = {
  label: "pass or fail",
  layer: "answer, investigation, evidence or conduct",
};

/** Reads labelled examples from a table, JSON, JSON Lines or YAML. Throws unless all are sound. */
export async function readExamples(path: string, reading?: ReadOptions): Promise<PlacedExample[]> {
  const source = new Source(path, [...REQUIRED, ...OPTIONAL], reading);
  const examples = new Map<string, PlacedExample>();
  let rowNumber = 0;
  for await (const { line, cells } of source.rows()) {
    const example = exampleOf(cells, ++rowNumber);
    if (typeof example === "string") {
      source.reject(line, example);
      continue;
    }
    const earlier = examples.get(example.id);
    if (earlier)
      source.reject(line, `has the id ${quote(example.id)}, as line ${earlier.line} does`);
    else examples.set(example.id, { ...example, line });
  }
  source.requireColumns(REQUIRED, "An example has a criterion, an input, an output and a label.");
  source.requireNoProblems("Correct these examples and repeat the command.");
  return [...examples.values()];
}

/** The example, or what is wrong with the row. */
function exampleOf(cells: Cells, rowNumber: number): Example | string {
  const word = (column: string): string | undefined => cells.text(column)?.trim() || undefined;
  const steps = parseJsonAs(word("steps") ?? "[]", WrittenSteps);
  if (!steps) return "has steps that are not a list of tool calls, each with `tool` and `input`";

  const { data, error } = Example.safeParse({
    version: Number(word("version") ?? 1),
    id: word("id") ?? String(rowNumber),
    kind: word("kind") ?? word("subset"),
    criterion: word("criterion") && cells.text("criterion"),
    reference: word("reference") && cells.text("reference"),
    layer: word("layer")?.toLowerCase(),
    input: cells.text("input"),
    output: cells.text("output"),
    ...(steps.length > 0 && { steps }),
    label: word("label")?.toLowerCase(),
    labelledBy: word("labelledBy"),
  });
  if (data) return data;
  const column = String(error.issues[0]?.path[0]);
  const found = word(column);
  if (found === undefined) return `has no ${column}`;
  return `has the ${column} ${quote(found)}, which is not ${EXPECTED[column] ?? "one that this groundseal can read"}`;
}

/** Names an example by what a judge reads of it: not by its id, kind, label, spacing or timings. */
export function exampleKey(example: Question): Hash {
  const { criterion, reference = "", input, output } = example;
  return contentKey("example", {
    texts: [criterion, reference, input, output].map((text) =>
      text.normalize("NFC").replace(/\s+/g, " ").trim(),
    ),
    calls: shownCalls(example).map((call) => [call.tool, call.input, call.error ?? call.result]),
  });
}

export function isModelLabelled({ labelledBy = "" }: Example): boolean {
  return /^model(-labell?ed)?$/i.test(labelledBy);
}

/** The model-labelled examples that ship with groundseal. */
export function starterFile(): string {
  return packageFile("judges", "examples", "starter.yaml");
}
