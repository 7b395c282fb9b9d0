import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import {
  exportRecord,
  exportTrace,
  exportTraces,
} from "../../../core/results/traces/export/export-traces.ts";
import { ingestFiles } from "../../../core/results/traces/ingest-files.ts";
import { traceOfRun } from "../../../core/results/traces/trace-of-run.ts";
import type { RunAccount } from "../../../schemas/run.ts";
import { importQuiz } from "../../support/small-dataset.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { lines, readText } from "./read-log.ts";

const run = {
  id: "f".repeat(64),
  caseId: "007",
  variant: "careful",
  round: 2,
  costUsd: 0.5,
  seconds: 9,
};
const account: RunAccount = {
  version: 1,
  steps: [
    { kind: "tool", at: 0, seconds: 1, tool: "echo", input: "[1]", result: "42" },
    { kind: "model", at: 1, seconds: 2, model: "m", text: "Hm.", inputTokens: 7, costUsd: 0.5 },
    { kind: "tool", at: 3, seconds: 0, tool: "query", input: { sql: "x" }, result: [{ n: 1 }] },
    { kind: "tool", at: 3, seconds: 1, tool: "query", input: null, error: "No such table." },
  ],
};

describe.each(["otlp", "atif"] as const)("%s", (format) => {
  test.each([
    ["answered", '{"role": "benign"}'],
    ["agent-failure", ""],
  ] as const)("a run that is %s comes back as it was", async (outcome, output) => {
    const trace = traceOfRun({ ...run, outcome, output }, account, "Which?");
    const { trace: back, warnings } = await readText(exportTrace(trace, format));
    const { id: name, ...facts } = run;
    expect(back).toMatchObject({ ...facts, name, outcome, output, task: "Which?" });
    expect(back.spans.filter(({ kind }) => kind === "tool" || kind === "model")).toMatchObject([
      { name: "echo", input: "[1]", result: "42", seconds: 1, startedAt: undefined },
      { name: "m", text: "Hm.", inputTokens: 7, costUsd: 0.5, seconds: 2 },
      { name: "query", input: { sql: "x" }, result: [{ n: 1 }] },
      { name: "query", input: null, error: "No such table." },
    ]);
    expect(warnings).toEqual([]);
  });

  test("a dataset's export leaves out held-back cases", async () => {
    const made = await temporaryWorkspace();
    await importQuiz(made);
    await appendFile(join(made.root, "datasets/quiz/plan.yaml"), "heldBack: [s1, s2, n1]\n");
    const exported = await exportTraces(made.workspace, "quiz", format);
    expect(exported).toMatchObject({ runs: 2, heldBackCases: 3 });
    const { traces } = await readText(await text(exported.text));
    expect(traces).toMatchObject([
      { caseId: "n2", variant: "alpha", round: 1, task: "Second northern question", output: "no" },
      { caseId: "n2", variant: "beta", round: 1, output: "maybe" },
    ]);
  });
});

test("a stored run or log is converted, but never a held-back case", async () => {
  const made = await temporaryWorkspace();
  await importQuiz(made);
  await appendFile(join(made.root, "datasets/quiz/plan.yaml"), "heldBack: [s1]\n");
  const store = await made.workspace.store();
  const convert = async (record: Parameters<typeof exportRecord>[1]) =>
    (await readText(await text(exportRecord(made.workspace, record, "atif", () => undefined))))
      .traces;
  const runs = await Promise.all(
    (await store.runSerials("quiz")).map(async (serial) => ({
      kind: "run" as const,
      serial,
      ...(await store.runAt(serial)),
    })),
  );
  const runOf = (id: string) =>
    runs
      .filter(({ caseId }) => caseId === id)
      .slice(0, 1)
      .map(convert)[0];
  expect(await runOf("n1")).toMatchObject([
    { caseId: "n1", variant: "alpha", round: 1, output: "yes" },
  ]);
  await expect(runOf("s1")).rejects.toThrow("held-back case");

  const messages = [{ role: "assistant", content: "yes" }];
  const file = await made.write(
    "../log.jsonl",
    lines({ case: "s1", messages }, { case: "s2", messages }),
  );
  const { sources } = await ingestFiles(store, [file], () => undefined);
  const source = { kind: "source" as const, id: sources[0]?.id ?? "" };
  await expect(convert(source)).rejects.toThrow("may be, of a held-back case");
  await importRuns(made.workspace, { dataset: "quiz", file, variant: "logged" });
  expect(await convert(source)).toMatchObject([{ caseId: "s2" }]);
});
