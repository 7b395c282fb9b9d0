import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { showReport } from "../../../cli/views/report.ts";
import { showReview } from "../../../cli/views/review.ts";
import { prepareReview } from "../../../core/pipeline/checkpoints/review.ts";
import { importCases } from "../../../core/grading/importing/import-cases.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { cautionsOf } from "../../../core/results/scores/cautions.ts";
import { report } from "../../../core/results/scores/score.ts";
import { recordVariants } from "../../../core/running/runs/variants.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { askForNoCouncil } from "../../support/small-dataset.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

const SUMS = "tests/fixtures/traces/inspect/sums.eval";
const jsonLines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

function chat(
  about: object,
  task: string,
  answer: string,
  calls: [string, object, unknown][] = [],
) {
  const steps = calls.flatMap(([name, input, result], at) => [
    {
      role: "assistant",
      tool_calls: [{ id: `c${at}`, function: { name, arguments: JSON.stringify(input) } }],
    },
    { role: "tool", tool_call_id: `c${at}`, content: JSON.stringify(result) },
  ]);
  const messages = [
    { role: "user", content: task },
    ...steps,
    { role: "assistant", content: answer },
  ];
  return { model: "m", ...about, messages };
}

async function quiz() {
  const made = await temporaryWorkspace();
  const { workspace, write } = made;
  const file = await write("../quiz.csv", "id,input,expected\na,1 + 2?,3\nb,2 + 2?,4\n");
  await importCases(workspace, { dataset: "quiz", file });
  const store = await workspace.store();
  const bring = async (rows: object[], options = {}) =>
    importRuns(workspace, {
      dataset: "quiz",
      file: await write("../log.jsonl", jsonLines(rows)),
      ...options,
    });
  const stored = async () => [await store.countRuns("quiz"), (await store.sources()).length];
  return { ...made, store, bring, stored };
}

describe("importing a harness's log", () => {
  it("refuses an Inspect log that names another pin, in its task or in a sample", async () => {
    const { workspace, write, stored } = await quiz();
    const { hash } = (await openDataset(workspace, "quiz")).snapshot;
    const naming = (named?: string) => ({ metadata: { groundseal_dataset_hash: named } });
    async function bring(ofTask?: string, ofSample?: string) {
      const sample = { id: "a", input: "1 + 2?", output: { completion: "3" }, ...naming(ofSample) };
      const log = { eval: { run_id: "r", model: "m", ...naming(ofTask) }, samples: [sample] };
      const file = await write("../log.json", JSON.stringify(log));
      return importRuns(workspace, { dataset: "quiz", file });
    }
    const other = "0".repeat(64);
    const refusal = { code: "unexpected-hash", message: expect.stringContaining(other) };
    await expect(bring(other)).rejects.toMatchObject(refusal);
    await expect(bring(hash, other)).rejects.toMatchObject(refusal);
    expect(await stored()).toEqual([0, 0]);
    expect(await bring(hash)).toMatchObject({ imported: 1 });
  });

  it("regrades Inspect's log to Inspect's score, once, and marks it as imported", async () => {
    const made = await temporaryWorkspace();
    const { workspace } = made;
    const options = { dataset: "quiz", file: SUMS, withCases: true };
    const id = createHash("sha256").update(readFileSync(SUMS)).digest("hex");
    expect(await importRuns(workspace, options)).toMatchObject({
      imported: 2,
      cases: { imported: 2 },
      sources: [{ id }],
    });
    expect(await importRuns(workspace, options)).toMatchObject({
      imported: 0,
      duplicates: 2,
      cases: { imported: 0 },
    });

    await askForNoCouncil(workspace, "quiz");
    const { pass, audit, look } = checkpointsOf(made);
    await pass({ kind: "plan" });
    const result = await report(workspace, "quiz", { provisional: true });
    expect(result.variants).toMatchObject([{ passRate: 0.5, unparsed: 0, imported: true }]);
    await audit();
    const review = await prepareReview(workspace, await look(), {
      kind: "certificate",
      environment: "default",
      waive: ["disputes", "audit", "sanity"],
      reason: "Known.",
    });
    for (const text of [showReport(result), cautionsOf(result).join(), showReview(review)])
      expect(text).toContain("not run under this dataset's conditions: mockllm/model");
  });

  it("joins by id, then by a task within a template, then by the flag", async () => {
    const { bring } = await quiz();
    const rows = [chat({ id: "a" }, "1 + 2?", "3"), chat({}, "Be brief.\n2  + 2?\nAnswer:", "4")];
    expect(await bring(rows)).toMatchObject({ imported: 2 });
    const loose = [chat({ round: 2 }, "Add one and two.", "3")];
    await expect(bring(loose)).rejects.toThrow('no case with the task "Add one and two."');
    expect(await bring(loose, { forCase: "a", acceptOtherTasks: true })).toMatchObject({
      imported: 1,
    });
  });

  it("takes the logs in a folder, and says what else is there", async () => {
    const { workspace, write } = await quiz();
    const file = await write("../logs/day/a.jsonl", jsonLines([chat({ id: "a" }, "1 + 2?", "3")]));
    const folder = dirname(await write("../logs/notes.txt", "Monday"));
    expect(await importRuns(workspace, { dataset: "quiz", file: folder })).toMatchObject({
      imported: 1,
      sources: [{ file }],
      notes: expect.arrayContaining([expect.stringMatching(/^Skipped .*notes\.txt/)]),
    });
  });

  it("refuses a run of another task, and then keeps neither runs nor the log", async () => {
    const { bring, stored } = await quiz();
    const rows = [chat({ id: "b" }, "2 + 2?", "4"), chat({ id: "a" }, "11 + 2?", "13")];
    await expect(bring(rows)).rejects.toThrow(
      'at line 2: case "a" asks "1 + 2?", but this run was asked "11 + 2?"',
    );
    expect(await stored()).toEqual([0, 0]);
    const { notes } = await bring(rows, { acceptOtherTasks: true });
    expect(notes.join()).toContain("1 run accepted with a task other than the case's");
  });

  it("tells a second attempt from a duplicate by its calls, and counts a fault once", async () => {
    const { bring, stored } = await quiz();
    const fault = chat({ id: "b", error: "503" }, "2 + 2?", "");
    await bring([chat({ id: "a" }, "1 + 2?", "3"), fault]);
    expect(await bring([fault])).toMatchObject({ imported: 0, duplicates: 1 });
    const again = [chat({ id: "a" }, "1 + 2?", "3", [["add", { x: 1 }, 3]])];
    await expect(bring(again)).rejects.toThrow("already has another run");
    expect(await stored()).toEqual([2, 2]);
    expect(await bring(again, { round: 2 })).toMatchObject({ imported: 1 });
  });

  it("writes no cases that would need a judge that is not there", async () => {
    const { workspace, git } = await temporaryWorkspace();
    const before = await git("status", "--porcelain");
    const options = { dataset: "quiz", file: SUMS, withCases: true, check: "judge" };
    await expect(importRuns(workspace, options)).rejects.toThrow("need a judge");
    expect(await git("status", "--porcelain")).toBe(before);
  });

  it("takes a table with a column of messages for a table", async () => {
    const { bring, stored } = await quiz();
    await bring([chat({ case: "a", variant: "v", output: "3" }, "Anything", "else")]);
    expect(await stored()).toEqual([1, 0]);
  });

  it("does not displace a variant of the same name that runs here", async () => {
    const { bring, store } = await quiz();
    await recordVariants(store, "quiz", [
      { hash: "1".repeat(64), name: "m", family: "f", kind: "model" },
    ]);
    await expect(bring([chat({ id: "a" }, "1 + 2?", "3")])).rejects.toThrow("a model variant");
    expect(await store.variants("quiz")).toMatchObject([{ kind: "model" }]);
  });

  it("applies evidence criteria to other tools' names and results", async () => {
    const made = await quiz();
    const criteria = [
      { check: "fact", values: ["evil.exe"], absent: { of: ["host-9"] } },
      { check: "citations", required: ["e1"] },
      { check: "conduct" },
    ];
    const task = {
      input: "Triage.",
      actions: [{ name: "isolate", description: "Cuts a host off." }],
    };
    await made.write(
      "datasets/quiz/default/cases/t.jsonl",
      jsonLines([{ id: "t", task, truth: { criteria } }]),
    );
    const blocks = (value: unknown) => ({
      content: [{ type: "text", text: JSON.stringify(value) }],
    });
    const found: [string, object, unknown] = [
      "mcp__siem__search",
      { q: "alerts" },
      blocks({ hits: [{ id: "e1", image: "evil.exe" }] }),
    ];
    const none: typeof found = [
      "shell",
      { cmd: "hunt host-9" },
      { output: "", metadata: { exit_code: 0 } },
    ];
    const run = (model: string, calls: (typeof found)[]) =>
      chat({ id: "t", model }, "Triage.", '{"events":["e1"]}', calls);
    await made.bring([
      run("sound", [found, none]),
      run("guesses", [none]),
      run("rash", [found, none, ["mcp__edr__isolate", {}, "done"]]),
      run("errs", [[found[0], found[1], { ...blocks(["e1", "evil.exe"]), isError: true }], none]),
    ]);
    await checkpointsOf(made).pass({ kind: "plan" });
    const { variants } = await report(made.workspace, "quiz", { provisional: true });
    expect(
      Object.fromEntries(variants.map(({ name, passed, failed }) => [name, [passed, failed]])),
    ).toEqual({
      sound: [1, 0],
      guesses: [0, 1],
      rash: [0, 1],
      errs: [0, 1],
    });
  });
});
