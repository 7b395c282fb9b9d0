import { appendFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { CasesImported, RunsImported } from "../../../schemas/import.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { QUIZ } from "./import-workspace.ts";

describe("the import commands", () => {
  it("take a sheet of cases and a wide sheet of answers", async () => {
    const { cli, write } = await temporaryWorkspace();
    await write("flaws.tsv", "Prompt\tKey\tArea\nFirst?\tCWE-79\tweb\nSecond?\tCWE-416\tkernel\n");
    await write("answers.tsv", "Key\tt=0\tGPT-4\nCWE-79\tCWE-79\tCWE-80\nCWE-416\tno\tCWE-416\n");
    const common = ["--dataset", "flaws", "--json"];

    const columns = "--input Prompt --expected Key --environment-column Area".split(" ");
    const check = ["--check", "pattern", "--pattern", "CWE-\\d+"];
    const cases = await cli("import", "cases", "flaws.tsv", ...common, ...columns, ...check);
    expect(CasesImported.parse(cases.json)).toMatchObject({
      imported: 2,
      environments: ["web", "kernel"],
    });

    const wide = "--wide --ignore Key --family t=0=meta".split(" ");
    const runs = await cli("import", "runs", "answers.tsv", ...common, ...wide);
    expect(RunsImported.parse(runs.json)).toMatchObject({
      imported: 4,
      duplicates: 0,
      variants: [
        { name: "t=0", family: "meta" },
        { name: "GPT-4", family: "openai" },
      ],
    });
  });

  it("exit with 2 and name the file, line and cause of bad input", async () => {
    const { cli, write } = await temporaryWorkspace();
    await write("quiz.csv", `${QUIZ}a,Again?,4\n`);
    const { status, stderr } = await cli("import", "cases", "quiz.csv", "--dataset", "quiz");
    expect(status).toBe(2);
    expect(stderr).toContain('quiz.csv:5: the id "a" is also on line 2');
  });

  it("import answers that would not fit their heap together", async () => {
    const { cli, write, env } = await temporaryWorkspace();
    await write("quiz.csv", QUIZ);
    await cli("import", "cases", "quiz.csv", "--dataset", "quiz");
    const file = await write("runs.jsonl", "");
    const output = "x".repeat(2 ** 20);
    for (let round = 1; round <= 100; round++) {
      await appendFile(file, `${JSON.stringify({ case: "a", variant: "mine", round, output })}\n`);
    }
    env.NODE_OPTIONS = "--max-old-space-size=64";
    const { json } = await cli("import", "runs", file, "--dataset", "quiz", "--json");
    expect(json).toMatchObject({ imported: 100 });
  });
});
