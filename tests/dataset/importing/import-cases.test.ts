import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CasesImported } from "../../../schemas/import.ts";
import { importWorkspace, problemsOf, QUIZ, QUIZ_FILE } from "./import-workspace.ts";

describe("a first import", () => {
  it("makes a valid dataset with a one-round plan", async () => {
    const quiz = await importWorkspace();
    const result = CasesImported.parse(await quiz.importCasesFrom(QUIZ));
    expect(result).toMatchObject({ imported: 3, skipped: 0 });
    expect(await quiz.dataset()).toMatchObject({
      plan: { rounds: 1, environments: ["default"] },
      environments: [{ problems: [] }],
    });
  });

  const clean = "id,input,expected\n007,Café?,no\n9007199254740993,Version?,1.10\n";
  it.each<[string, string | Buffer]>([
    ["clean.csv", clean],
    ["spreadsheet.csv", `\uFEFF${clean.replaceAll(",", ";").replaceAll("\n", "\r\n")}`],
    ["utf-16.txt", Buffer.from(`\uFEFF${clean.replaceAll(",", "\t")}`, "utf16le")],
    [
      "titled.csv",
      `My quiz\n\n${clean.replace("id,input", "ID,Input").replace("no\n", "no\n,,\n")}`,
    ],
    ["fenced.csv", `\`\`\`csv\n${clean}\`\`\`\n`],
    [
      "list.yaml",
      "- {id: 007, input: Café?, expected: no}\n- {id: 9007199254740993, input: Version?, expected: 1.10}",
    ],
    [
      "list.json",
      '[{"id":"007","input":"Café?","expected":"no"},\n{"id":9007199254740993,"input":"Version?","expected":1.10}]',
    ],
  ])("keeps the ids and keys of %s exactly as typed", async (file, content) => {
    const quiz = await importWorkspace();
    await quiz.importCasesFrom(content, { file });
    expect(await quiz.cases()).toEqual([
      ["007", "Café?", "no"],
      ["9007199254740993", "Version?", "1.10"],
    ]);
  });

  it("numbers rows from 1 when there is no id column, leaving blank rows out", async () => {
    const quiz = await importWorkspace();
    const result = await quiz.importCasesFrom("Q,A\nOne?,1\n,\nTwo?,2\n", {
      input: "Q",
      expected: "A",
    });
    expect(result).toMatchObject({ imported: 2, skipped: 1 });
    expect((await quiz.cases()).map(([id]) => id)).toEqual(["1", "2"]);
  });

  it("keeps apart ids that differ only in letter case or beyond 2^53", async () => {
    const quiz = await importWorkspace();
    const ids = ['"a"', '"A"', "9007199254740992", "9007199254740993"];
    const rows = ids.map((id) => `{"id":${id},"input":"Q","expected":"x"}\n`);
    await quiz.importCasesFrom(rows.join(""), { file: "quiz.jsonl" });
    expect((await quiz.cases()).map(([id]) => id)).toEqual(ids.map((id) => id.replaceAll('"', "")));
  });

  it("takes defective keys, which are for the audit to settle", async () => {
    const quiz = await importWorkspace();
    const rows = "input,expected\nWhich?,CWE-1\nWhich?,CWE-2\nAnd?,unknown\nLast?,\n";
    const result = await quiz.importCasesFrom(rows, { check: "pattern", pattern: "CWE-\\d+" });
    expect(result.imported).toBe(4);
  });

  it("gives each value of an environment column one safe folder", async () => {
    const quiz = await importWorkspace();
    const rows = "input,expected,where\nA?,1,Cloud logs\nB?,2,cloud logs\nC?,3,../out\n";
    const { environments } = await quiz.importCasesFrom(rows, { environmentColumn: "where" });
    expect(environments).toEqual(["Cloud-logs", expect.stringMatching(/^out-\w{6}$/)]);
  });
});

describe("a file with errors", () => {
  it("has them all reported by line, and nothing is written", async () => {
    const quiz = await importWorkspace();
    const rows = [
      '{"id":1,"input":"One?","expected":"1"}',
      '{"id":"1","input":"Again?","expected":"1"}',
      '{"id":3,"input":"","expected":"3"}',
      '{"id":4,"input":',
      '{"input":"Five?","expected":"5"}',
    ];
    expect(await problemsOf(quiz.importCasesFrom(rows.join("\n"), { file: "q.jsonl" }))).toEqual([
      '2: the id "1" is also on line 1',
      '3: "input" is empty, so there is no task',
      expect.stringMatching(/^4: /),
      "5: this row has no id",
    ]);
    expect(existsSync(join(quiz.root, "datasets"))).toBe(false);
  });

  it.each([
    [{ input: "Prompt" }, 'no column "Prompt". It has "id", "input", "expected"'],
    [{ check: "fuzzy" }, "There is no check fuzzy"],
    [{ check: "pattern" }, "--pattern is needed"],
    [{ pattern: "(" }, "--pattern is not valid"],
    [{ check: "exact", tolerance: 1 }, "--tolerance does not go with --check exact"],
  ])("is refused once for the options %j", async (options, message) => {
    const quiz = await importWorkspace();
    await expect(quiz.importCasesFrom(QUIZ, options)).rejects.toThrow(message);
  });
});

describe("a later import", () => {
  it("changes nothing if the cases are the same, in whatever order", async () => {
    const quiz = await importWorkspace();
    await quiz.importCasesFrom(QUIZ);
    const unchanged = { imported: 0, written: [] };
    expect(await quiz.importCasesFrom(QUIZ)).toMatchObject({ ...unchanged, skipped: 3 });
    const reordered = "id,input,expected\nc,Three?,3\na,One?,1\n";
    expect(await quiz.importCasesFrom(reordered)).toMatchObject(unchanged);
  });

  it("overwrites a case only when asked to", async () => {
    const quiz = await importWorkspace();
    await quiz.importCasesFrom(QUIZ);
    const edited = QUIZ.replace("Two?,2", "Two?,two");
    expect(await problemsOf(quiz.importCasesFrom(edited))).toEqual([
      `3: case "b" is already at ${QUIZ_FILE}:2, with another truth or type`,
    ]);
    expect(await quiz.importCasesFrom(edited, { replace: true })).toMatchObject({ replaced: 1 });
    expect((await quiz.cases()).map(([, , key]) => key)).toEqual(["1", "two", "3"]);
  });

  it.each([false, true])("never undoes a resolution (replace: %s)", async (replace) => {
    const quiz = await importWorkspace();
    await quiz.importCasesFrom(QUIZ);
    await quiz.resolveQuiz();
    const result = await quiz.importCasesFrom(QUIZ, { replace });
    expect(result).toMatchObject({ imported: 0, skipped: 3, written: [] });
    expect(await quiz.cases()).toEqual([
      ["b", "Two?", "two"],
      ["c", "Three?", "3"],
    ]);
  });

  it("adds an environment to the plan and moves no other byte of it", async () => {
    const quiz = await importWorkspace();
    await quiz.importCasesFrom(QUIZ);
    const plan = "# Mine.\ngoal:   Count.\nenvironments: [default] # so far\nrounds: 3\n";
    await quiz.write("datasets/quiz/plan.yaml", plan);
    await quiz.importCasesFrom("id,input,expected\nd,Four?,4\n", { environment: "more" });
    expect(quiz.read("datasets/quiz/plan.yaml")).toBe(plan.replace("default", "default, more"));
  });
});
