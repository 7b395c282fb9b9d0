import { describe, expect, it } from "vitest";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { report } from "../../../core/results/scores/score.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { evalFile, result } from "./promptfoo-results.ts";
import { callsOf, lines, readText } from "./read-log.ts";

const CAPITALS = { France: "Paris", Peru: "Lima" };
const COLUMNS = [
  ["openai:gpt-4o", "Capital of", "Paris or Lima"],
  ["openai:gpt-4o", "Name the seat of government of", "It is paris."],
  ["ollama:llama3", "Capital of", "Rome"],
];
const GRID = COLUMNS.flatMap(([provider, lead, output], column) =>
  Object.entries(CAPITALS).map(([country, capital]) =>
    result({
      provider,
      column,
      prompt: `${lead} ${country}?`,
      vars: { country, capital },
      test: {
        description: "Knows capitals",
        assert: [{ type: "icontains", value: "{{capital}}" }],
      },
      response: { output },
    }),
  ),
);

describe("promptfoo's results", () => {
  it.each([
    ["results.json", evalFile(GRID)],
    ["results.jsonl", lines(...GRID)],
  ])("%s gives a case for each test and a variant for each column", async (name, text) => {
    const made = await temporaryWorkspace();
    const options = { dataset: "quiz", file: await made.write(`../${name}`, text) };
    expect(await importRuns(made.workspace, { ...options, withCases: true })).toMatchObject({
      imported: 6,
      cases: { imported: 2 },
    });
    expect(await importRuns(made.workspace, options)).toMatchObject({ duplicates: 6 });
    await checkpointsOf(made).pass({ kind: "plan" });
    const { variants } = await report(made.workspace, "quiz", { provisional: true });
    expect(Object.fromEntries(variants.map(({ name, passed }) => [name, passed]))).toEqual({
      "openai:gpt-4o-prompt-1": 2,
      "openai:gpt-4o-prompt-2": 1,
      "ollama:llama3": 0,
    });
  });

  it("keeps the key and the prompt out of a task that prompts are compared on", async () => {
    const { trace } = await readText(evalFile(GRID));
    expect(trace).toMatchObject({ task: "France", expected: ["Paris"], seconds: 1.5 });
  });

  it("takes the task out of a chat prompt, and counts repeats as rounds", async () => {
    const chat = [
      { role: "system", content: "Be brief." },
      { role: "user", content: 'Say "hi"' },
    ];
    const one = result({ prompt: JSON.stringify(chat), test: { description: "greets" } });
    const { traces } = await readText(lines(one, one));
    expect(traces).toMatchObject(
      [1, 2].map((round) => ({ caseId: "greets", task: 'Say "hi"', round })),
    );
  });

  it("tells a wrong or empty answer from a provider's error", async () => {
    const failed = (response: object | undefined, failureReason: number, error: string) =>
      result({ prompt: "?", response, rest: { success: false, failureReason, error } });
    const { traces } = await readText(
      evalFile([
        failed({ output: "no" }, 1, 'Expected output to contain "yes"'),
        failed({}, 0, "No output"),
        failed({ error: "429" }, 2, "429"),
        failed(undefined, 2, "fetch failed"),
        failed({ output: "[output stripped]" }, 1, "Expected more"),
      ]),
    );
    expect(traces.map(({ outcome, scores }) => [outcome, scores?.success])).toEqual([
      ...Array(2).fill(["answered", 0]),
      ...Array(3).fill(["harness-fault", undefined]),
    ]);
  });

  it("takes no key that promptfoo would compute", async () => {
    const assert = ["file://key.txt", "{{ a | upper }}"].map((value) => ({
      type: "equals",
      value,
    }));
    const { trace } = await readText(lines(result({ prompt: "?", test: { assert } })));
    expect(trace.expected).toBeUndefined();
  });

  it("reads a model's calls from its output, and an agent's from the metadata", async () => {
    const asked = [{ type: "function", function: { name: "find", arguments: '{"q":1}' } }];
    const toolCalls = [{ id: "t", name: "Read", input: {}, output: "Denied", is_error: true }];
    const responses = [{ output: asked }, { output: "Done", metadata: { toolCalls } }];
    const { traces } = await readText(
      lines(...responses.map((response) => result({ prompt: "?", response }))),
    );
    expect(traces.map(callsOf)).toEqual([
      [{ name: "find", input: { q: 1 } }],
      [{ name: "Read", input: {}, result: "Denied", error: "Denied" }],
    ]);
  });

  it("leaves out a result that is cut off, with a warning", async () => {
    const text = evalFile(GRID);
    const { traces, warnings } = await readText(text.slice(0, text.lastIndexOf('"testCase"')));
    expect([traces.length, warnings.join()]).toEqual([5, expect.stringContaining("cut off")]);
  });
});
