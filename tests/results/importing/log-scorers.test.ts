import { describe, expect, it } from "vitest";
import { importCases } from "../../../core/grading/importing/import-cases.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { report } from "../../../core/results/scores/score.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { evalFile, result } from "../traces/promptfoo-results.ts";

const has = (value: string, more = {}) => ({ type: "icontains", value, ...more });
const script = { type: "javascript", value: "output.length < 9" };

/** A test, a reply that promptfoo passes, one that it fails, and the checks that it becomes. */
const TESTS: [test: object, passes: string, fails: string, checks: string][] = [
  [{ assert: [has("a"), has("b")] }, "a b", "a", "contains contains"],
  [
    { assert: [has("a"), { type: "not-contains", value: "x.y" }] },
    "a xzy",
    "a x.y",
    "contains regex",
  ],
  [{ assert: [{ type: "not-icontains-all", value: "a, b" }] }, "a", "B\nA", "regex"],
  [{ assert: [{ type: "not-contains-any", value: ["a", "b"] }] }, "A", "b", "regex"],
  [{ assert: [{ type: "regex", value: "^\\d+$" }] }, "12", "x\n12", "regex"],
  [{ assert: [{ type: "starts-with", value: "Yes" }] }, "Yes.", "yes", "regex"],
  [{ assert: [{ type: "is-json" }] }, "{}", "Here: {}", "json-schema"],
  [
    { assert: [{ type: "contains-json", value: { required: ["a"] } }] },
    'So {"a":1}',
    "[1]",
    "json-schema",
  ],
  [{ assert: [has("z", { weight: 0 }), has("a")] }, "a", "z", "contains"],
  [
    { assert: [has("a"), { type: "assert-set", assert: [has("b")] }] },
    "ab",
    "a",
    "contains contains",
  ],
  [
    { assert: [has("a", { weight: 3 }), has("b"), has("c")], threshold: 0.8 },
    "ac",
    "a",
    "contains logged",
  ],
  [
    { assert: [has("a"), { type: "assert-set", threshold: 0.5, assert: [has("b"), has("c")] }] },
    "ac",
    "a",
    "contains logged",
  ],
  [{ assert: [has("a"), script] }, "a", "a long reply", "contains logged"],
  [{ assert: [has("a"), { type: "llm-rubric", value: "Is kind." }] }, "a", "a!", "contains logged"],
];

const logOf = (tests: typeof TESTS) =>
  evalFile(
    tests.flatMap(([test, ...replies], at) =>
      ["right", "wrong"].map((provider, column) =>
        result({
          ...{ provider, column, test, prompt: `Task ${at}?`, vars: { id: String(at) } },
          response: { output: replies[column] },
          rest: { success: column === 0 },
        }),
      ),
    ),
  );

async function imported(log: string) {
  const made = await temporaryWorkspace();
  const options = { dataset: "quiz", file: await made.write("../log.json", log), withCases: true };
  const { notes } = await importRuns(made.workspace, options);
  const { environments } = await openDataset(made.workspace, "quiz");
  const checks = environments[0]?.cases.map(({ content }) =>
    content.truth.criteria.map(({ check }) => check).join(" "),
  );
  async function scores() {
    await checkpointsOf(made).pass({ kind: "plan" });
    const { variants } = await report(made.workspace, "quiz", { provisional: true });
    return Object.fromEntries(
      variants.map((one) => [one.name, [one.passed, one.failed, one.unsettled]]),
    );
  }
  return { ...made, options, notes, checks, scores };
}

describe("a log with several scorers", () => {
  it("keeps promptfoo's result for every run, and names what only promptfoo can decide", async () => {
    const { workspace, write, options, notes, checks, scores } = await imported(logOf(TESTS));
    expect(checks).toEqual(TESTS.map((test) => test[3]));
    for (const name of ["javascript", "llm-rubric", "threshold", "assert-set"])
      expect(notes.join()).toContain(`with ${name}, which no check`);
    expect(await importRuns(workspace, options)).toMatchObject({
      imported: 0,
      cases: { imported: 0 },
    });

    const file = await write("../own.csv", "case,variant,output\n12,own,a\n");
    await importRuns(workspace, { dataset: "quiz", file });
    expect(await scores()).toEqual({ right: [14, 0, 0], wrong: [0, 14, 0], own: [0, 0, 1] });
  });

  it("lets no reply pass for our freer reading, and counts those under a lone scorer", async () => {
    const equals = { type: "equals", value: "Paris" };
    const { workspace, options, notes, checks, scores } = await imported(
      logOf([
        [{ assert: [equals, has("par")] }, "Paris", "Paris.", ""],
        [{ assert: [equals, has("par")] }, "Paris", "Rome", ""],
        [{ assert: [equals] }, "Paris", "Paris.", ""],
      ]),
    );
    expect(checks).toEqual(["exact contains logged", "exact contains", "exact"]);
    expect(notes.join()).toContain("1 run that the log fails may pass here");
    expect(await importRuns(workspace, options)).toMatchObject({ imported: 0 });
    expect(await scores()).toEqual({ right: [3, 0, 0], wrong: [1, 2, 0] });
  });

  it("holds a sample to each of Inspect's scorers", async () => {
    const sample = (id: number, completion: string, marks: unknown[]) => ({
      ...{ id, epoch: 1, input: `Task ${id}?`, target: "Paris", output: { completion } },
      scores: Object.fromEntries(
        ["includes", "match", "f1"].map((name, at) => [name, { value: marks[at] }]),
      ),
    });
    const scorers = ["includes", "match", "f1"].map((name) => ({ name, options: {} }));
    const samples = [
      sample(1, "Paris", ["C", "C", 1]),
      sample(2, "Paris or Rome", ["C", "I", 0.5]),
      sample(3, "Not Paris", ["C", "C", 0.67]),
    ];
    const log = JSON.stringify({ eval: { run_id: "r", model: "m", scorers }, samples });
    const { checks, scores } = await imported(log);
    expect(checks).toEqual(Array(3).fill("contains pattern logged"));
    expect(await scores()).toEqual({ m: [1, 2, 0] });
  });

  it("leaves alone a case that has only the log's first assertion, and says so", async () => {
    const { workspace, write } = await temporaryWorkspace();
    const cases = await write("../cases.csv", "id,input,expected\n0,Task 0?,a\n");
    await importCases(workspace, { dataset: "quiz", file: cases, check: "contains" });
    const options = { dataset: "quiz", file: await write("../log.json", logOf(TESTS.slice(0, 1))) };
    await importRuns(workspace, options);
    expect(await importRuns(workspace, { ...options, withCases: true })).toMatchObject({
      imported: 0,
      cases: { imported: 0 },
      notes: expect.arrayContaining([expect.stringContaining("only one of the log's scorers")]),
    });
  });
});
