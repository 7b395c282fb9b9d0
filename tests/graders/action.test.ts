// Runs the steps of action.yml as GitHub's runner documents it. It has not run on GitHub.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { packageFile } from "../../core/base/system/package-files.ts";
import { run } from "../support/workspace.ts";

const read = (file: string) => fs.readFileSync(file, "utf8");
const action = parse(read(packageFile("action.yml")));
const folder = fs.mkdtempSync(join(tmpdir(), "groundseal-action-"));
const at = (path: string) => join(folder, path);
const HASH = JSON.parse(
  read(packageFile("tests/fixtures/pinned-drill/certifications/drill/v1", pinName())),
).subject[0].digest.sha256;
const PINNED = {
  workspace: "checkout",
  dataset: "drill",
  expect: HASH,
  groundseal: packageFile("dist/cli.js"),
};

function pinName() {
  const names = fs.readdirSync(packageFile("tests/fixtures/pinned-drill/certifications/drill/v1"));
  return names.find((name) => /^pin-\w+\.json$/.test(name))!;
}

beforeEach(() => {
  for (const name of fs.readdirSync(folder)) fs.rmSync(at(name), { recursive: true });
  fs.cpSync(packageFile("tests/fixtures/pinned-drill"), at("checkout"), { recursive: true });
});
afterAll(() => fs.rmSync(folder, { recursive: true }));

async function runAction(given: Record<string, string>, path = process.env.PATH) {
  const input = (name: string) => given[name] ?? action.inputs[name].default ?? "";
  const files = { GITHUB_STEP_SUMMARY: at("summary"), GITHUB_OUTPUT: at("output") };
  for (const file of Object.values(files)) fs.writeFileSync(file, "");
  let last;
  for (const step of action.runs.steps) {
    if (step.if && input(/^inputs\.(\w+) == ''$/.exec(step.if)![1]!) !== "") continue;
    const env: any = { ...process.env, ...files, PATH: path, GITHUB_ACTION_PATH: packageFile() };
    env.FUNCNEST = "20"; // A function that calls itself then fails, and does not hang.
    for (const [name, value] of Object.entries<string>(step.env ?? {}))
      env[name] = input(/^\$\{\{ inputs\.(\w+) \}\}$/.exec(value)![1]!);
    const shell = ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run];
    last = await run("bash", shell, { cwd: folder, env });
    if (last.status !== 0) break;
  }
  return { ...last!, summary: read(at("summary")), output: read(at("output")) };
}

test("it builds its own command, with which a pin passes", async () => {
  // The tests' own build stands for the one that npm would make.
  fs.writeFileSync(at("npm"), `#!/bin/sh\necho "$PWD $*" > "${at("built")}"\n`, { mode: 0o755 });
  const inputs = { ...PINNED, groundseal: "", signers: "checkout/signers" };
  const done = await runAction(inputs, `${folder}:${process.env.PATH}`);
  expect(read(at("built"))).toContain(`${join(packageFile(), ".")} ci `);
  expect(done).toMatchObject({ status: 0, output: "status=0\n" });
  expect(done.summary).toMatch(/^### groundseal: passed\n\n {4}.*drill/);
});

test("an installed command may be named as it is on the PATH", async () => {
  fs.symlinkSync(PINNED.groundseal, at("groundseal"));
  const inputs = { ...PINNED, groundseal: "groundseal" };
  const done = await runAction(inputs, `${folder}:${process.env.PATH}`);
  expect(done).toMatchObject({ status: 0, output: "status=0\n" });
});

test("a changed dataset fails the step, and its files' names stay text", async () => {
  fs.appendFileSync(at("checkout/datasets/drill/plan.yaml"), "\n");
  fs.writeFileSync(at("checkout/datasets/drill/```<b>"), "");
  const done = await runAction(PINNED);
  expect(done).toMatchObject({ status: 3, output: "status=3\n" });
  const [heading, ...rest] = done.summary.split("\n").filter(Boolean);
  expect(heading).toBe("### groundseal: refused");
  expect(rest).toEqual(
    expect.arrayContaining(["      changed  plan.yaml", "      added    ```<b>"]),
  );
  expect(rest.filter((line) => !line.startsWith("    "))).toEqual([]);
  expect(done.stdout).toMatch(/^::stop-commands::(\w{32})\n[^]*plan\.yaml[^]*\n::\1::\n$/);
});

test("no shell reads an input", async () => {
  expect(action.runs.steps.filter((step: any) => step.run.includes("${{"))).toEqual([]);
  const done = await runAction({ ...PINNED, expect: '"; touch ran; $(touch ran) --help' });
  expect(done.status).toBe(3);
  expect(fs.existsSync(at("ran"))).toBe(false);
});

test.each([
  [{ expect: "" }, "Give 'expect' or 'signers'"],
  [{ dataset: "" }, "'dataset'"],
  [{ variant: "mine" }, "only for a gate"],
  [{ command: "gate" }, "'variant'"],
  [{ command: "report" }, "verify or gate"],
])("the inputs %o fail, since less would be checked than was meant", async (inputs, words) => {
  const done = await runAction({ ...PINNED, ...inputs });
  expect(done).toMatchObject({ status: 2, summary: expect.stringContaining(words) });
});

test("a gate imports its runs, and passes or fails by its floors", async () => {
  const answers = { planted: "bob", who: "bob", "007": "1.10", secret: "cellar" };
  const rows = Object.entries(answers).flatMap(([id, output]) =>
    [1, 2].map((round) => JSON.stringify({ case: id, variant: "mine", round, output })),
  );
  fs.writeFileSync(at("runs.jsonl"), rows.join("\n"));
  const gate = { ...PINNED, command: "gate", variant: "mine" };
  const passed = await runAction({ ...gate, runs: "runs.jsonl", floors: "1=0.4" });
  expect(passed).toMatchObject({ status: 0, summary: expect.stringContaining("PASSED: mine") });
  const failed = await runAction({ ...gate, floors: "1=0.4\n2=0.9\n" });
  expect(failed).toMatchObject({ status: 1, summary: expect.stringContaining("FAILED: mine") });
});

const hasActionlint = spawnSync("actionlint", ["-version"]).status === 0;

test("actionlint accepts the action, its steps and the sample workflow", ({ skip }) => {
  skip(!hasActionlint, "actionlint is not installed");
  const lint = (workflow: string) => {
    fs.writeFileSync(at(".github/workflows/test.yml"), workflow);
    const { status, stdout, stderr } = spawnSync("actionlint", { cwd: folder, encoding: "utf8" });
    return { status, said: stdout + stderr };
  };
  for (const name of [".git", ".github/workflows"]) fs.mkdirSync(at(name), { recursive: true });
  fs.cpSync(packageFile("action.yml"), at("action.yml"));
  const sample = read(packageFile("examples/graders/workflow.yml"));
  const local = sample.replace("OWNER/groundseal@COMMIT", "./");
  expect(lint(local)).toEqual({ status: 0, said: "" });
  expect(lint(local.replace("expect:", "hash:")).said).toContain('"hash" is not defined');

  // It reads only the metadata of a composite action, so the steps are given as a workflow.
  const inputs = Object.keys(action.inputs).map((name) => [name, { type: "string" }]);
  const on = { workflow_call: { inputs: Object.fromEntries(inputs) } };
  const job = { "runs-on": "ubuntu-latest", steps: action.runs.steps };
  const outputs = { status: action.outputs.status.value };
  expect(lint(stringify({ on, jobs: { a: { ...job, outputs } } }))).toEqual({
    status: 0,
    said: "",
  });
});

test("the manual shows the sample workflow", () => {
  const sample = read(packageFile("examples/graders/workflow.yml"));
  expect(read(packageFile("docs/graders.md"))).toContain(sample);
});
