import { describe, expect, it } from "vitest";
import { RunsImported } from "../../../schemas/import.ts";
import { importWorkspace, problemsOf, QUIZ } from "../../dataset/importing/import-workspace.ts";

async function withQuiz() {
  const quiz = await importWorkspace();
  await quiz.importCasesFrom(QUIZ);
  return quiz;
}

const LONG = "case,variant,output\na,mine,one\nb,mine,two\n";
const WIDE = "Key,mine,yours\n1,m1,y1\n2,m2,y2\n3,m3,y3\n";
const wide = { wide: true, ignore: ["Key"] };

describe("answers in long form", () => {
  it("are counted once, however often they are imported", async () => {
    const quiz = await withQuiz();
    const first = RunsImported.parse(await quiz.importRunsFrom(LONG));
    expect(first).toMatchObject({ imported: 2, duplicates: 0 });
    expect(await quiz.importRunsFrom(LONG)).toMatchObject({ imported: 0, duplicates: 2 });
    expect(await quiz.answers()).toEqual(["a mine one", "b mine two"]);
  });

  it("are separate runs in separate rounds, even with the same output", async () => {
    const quiz = await withQuiz();
    await quiz.importRunsFrom("case,variant,round,output\na,mine,1,x\na,mine,2,x\n");
    expect((await quiz.runs()).map(({ round }) => round)).toEqual([1, 2]);
  });

  it.each([
    ["$0.25", 0.25],
    ["0,25", 0.25],
    ["1,250.5", 1250.5],
    ["1.250,125", 1250.125],
    ["1\u00a0250,5", 1250.5],
    ["2e-5", 0.00002],
    ["NaN", undefined],
  ])("may give a cost as %s", async (typed, costUsd) => {
    const quiz = await withQuiz();
    await quiz.importRunsFrom(`case,variant,output,cost_usd\na,mine,x,"${typed}"\n`);
    expect((await quiz.runs()).map((run) => run.costUsd)).toEqual([costUsd]);
  });

  it("have every error reported by line, and then none is stored", async () => {
    const quiz = await withQuiz();
    await quiz.importRunsFrom(LONG);
    const rows = 'c,mine,fine,,\nz,mine,x,,\na,mine,other,,\nb,new,x,0,\nc,new,x,,"1,250"\n';
    const refused = quiz.importRunsFrom(`case,variant,output,round,seconds\n${rows}`);
    expect(await problemsOf(refused)).toEqual([
      '3: quiz has no case "z"',
      '4: mine already has another output for case "a" in round 1',
      '5: the round must be a whole number from 1, not "0"',
      '6: seconds must be a number such as 1250 or 0.25, not "1,250"',
    ]);
    expect(await quiz.answers()).toEqual(["a mine one", "b mine two"]);
  });

  it("stay with the task that they were first imported for", async () => {
    const quiz = await withQuiz();
    await quiz.importRunsFrom(LONG);
    await quiz.importCasesFrom(QUIZ.replace("One?", "Eleven?"), { replace: true });
    expect(await quiz.importRunsFrom(LONG)).toMatchObject({ imported: 0, duplicates: 2 });
    expect(await quiz.answers()).toEqual(["b mine two"]);
    expect(await quiz.importRunsFrom(LONG, { rebind: true })).toMatchObject({ imported: 1 });
  });

  it("are skipped where their case was dropped", async () => {
    const quiz = await withQuiz();
    await quiz.resolveQuiz();
    expect(await quiz.importRunsFrom(LONG)).toMatchObject({ imported: 1, skipped: 1 });
  });
});

describe("answers in wide form", () => {
  it("join by a case column in any order, and an empty cell is no run", async () => {
    const quiz = await withQuiz();
    await quiz.importRunsFrom("case,mine,yours\nc,m3,\na,m1,y1\n", { wide: true });
    expect(await quiz.answers()).toEqual(["a mine m1", "a yours y1", "c mine m3"]);
  });

  it("join by row as the cases were imported, even after one was dropped", async () => {
    const quiz = await withQuiz();
    await quiz.resolveQuiz();
    expect(await quiz.importRunsFrom(WIDE, wide)).toMatchObject({ imported: 4, skipped: 2 });
    expect(await quiz.answers()).toEqual(["b mine m2", "b yours y2", "c mine m3", "c yours y3"]);
  });

  it("join by row across environments", async () => {
    const quiz = await importWorkspace();
    const rows = "input,expected,where\nOne?,1,z\nTwo?,2,a\nThree?,3,z\n";
    await quiz.importCasesFrom(rows, { environmentColumn: "where" });
    await quiz.importRunsFrom(WIDE, { wide: true, ignore: ["Key", "yours"] });
    expect(await quiz.answers()).toEqual(["1 mine m1", "2 mine m2", "3 mine m3"]);
  });

  it("are refused if a row is missing", async () => {
    const quiz = await withQuiz();
    const refused = quiz.importRunsFrom(WIDE.replace("2,m2,y2\n", ""), wide);
    await expect(refused).rejects.toThrow(/has 2 rows .* 3 cases from quiz/);
  });

  it("must be told which of two files of cases they follow, even two of one name", async () => {
    const quiz = await withQuiz();
    await quiz.importCasesFrom(QUIZ, { file: "other/quiz.csv", idPrefix: "x" });
    await expect(quiz.importRunsFrom(WIDE, wide)).rejects.toThrow("could follow any of");
    await quiz.importRunsFrom(WIDE, { ...wide, rowsOf: "quiz-2" });
    expect(await quiz.answers()).toContain("xa mine m1");
  });

  it("get a warning if a column of keys was taken for a variant", async () => {
    const quiz = await withQuiz();
    const { notes } = await quiz.importRunsFrom(WIDE, { wide: true });
    expect(notes).toContainEqual(expect.stringContaining('"Key" was taken as a variant'));
  });
});

describe("a variant's family", () => {
  it("is guessed from its name without splitting one maker in two", async () => {
    const quiz = await withQuiz();
    const rows =
      "a,mistral-large,MistralAI,x\na,mixtral-8x7b,,x\na,GPT-4,,x\na,mine,mistralai,x\na,odd,,x\n";
    const { variants } = await quiz.importRunsFrom(`case,variant,family,output\n${rows}`);
    const families = ["MistralAI", "MistralAI", "openai", "MistralAI", "unknown"];
    expect(variants.map(({ family }) => family)).toEqual(families);
  });

  it("can be corrected by importing again, and is then remembered", async () => {
    const quiz = await withQuiz();
    await quiz.importRunsFrom(LONG);
    await quiz.importRunsFrom(LONG, { families: new Map([["mine", "meta"]]) });
    expect((await quiz.importRunsFrom(LONG)).variants).toEqual([{ name: "mine", family: "meta" }]);
  });

  it("is refused for a misspelt variant, and nothing is stored", async () => {
    const quiz = await withQuiz();
    const refused = quiz.importRunsFrom(LONG, { families: new Map([["mien", "meta"]]) });
    await expect(refused).rejects.toThrow('"mien", which is not a variant');
    expect(await quiz.answers()).toEqual([]);
  });
});
