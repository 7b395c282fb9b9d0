import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { programFor } from "../../../cli/program.ts";
import { warnOfRepeatedFlags } from "../../../cli/repeated-flags.ts";
import { allCases } from "../../../core/dataset/loading/dataset.ts";
import { choice } from "../../../core/grading/checks/choice.ts";
import { importWorkspace, problemsOf, QUIZ } from "./import-workspace.ts";

const sample = (name: string) =>
  readFileSync(join(import.meta.dirname, "../../base/rows/samples", name));
const jsonLines = (rows: object[]) => rows.map((row) => JSON.stringify(row)).join("\n");

const TEXTS = ["Audit logging", "Backups", "Code signing", "Data masking"];
const LETTERED = "A. Audit logging\nB. Backups\nC. Code signing\nD. Data masking";
const WITH_OPTIONS = { file: "quiz.jsonl", optionColumns: ["options"] };
const byLabel = (labels: string) =>
  Object.fromEntries([...labels].map((it, at) => [it, TEXTS[at]]));
const questions = (...rows: [options: unknown, expected: unknown][]) =>
  jsonLines(rows.map(([options, expected]) => ({ input: "Which?", options, expected })));

describe("a quiz that a data frame wrote", () => {
  const expected = [
    ["007", `Which stops rogue code?\n${LETTERED}`, "C"],
    ["008", `Which restores data?\n${LETTERED}`, "B"],
  ];

  it.each(["quiz.parquet", "quiz.xlsx", "quiz.csv"])(
    "gives the same cases from %s",
    async (file) => {
      const quiz = await importWorkspace();
      const common = { file, input: "question" };
      await quiz.importCasesFrom(sample(file), {
        ...common,
        optionColumns: ["choices"],
        expected: "answerKey",
      });
      expect(await quiz.cases()).toEqual(expected);
      const byIndex = {
        ...common,
        optionColumns: ["list"],
        expected: "index",
        indexBase: 0 as const,
      };
      expect(await quiz.importCasesFrom(sample(file), byIndex)).toMatchObject({ imported: 0 });

      await quiz.importRunsFrom(sample("answers.parquet"), { file: "answers.parquet", wide: true });
      expect(await quiz.answers()).toEqual(["007 alpha C", "008 alpha A"]);
    },
  );

  it("takes saved answers from a workbook", async () => {
    const quiz = await importWorkspace();
    await quiz.importCasesFrom("id,input,expected\n007,One?,C\n008,Two?,B\n");
    const options = { file: "runs.xlsx", variant: "v", outputColumn: "answerKey" };
    await quiz.importRunsFrom(sample("quiz.xlsx"), options);
    expect(await quiz.answers()).toEqual(["007 v C", "008 v 2"]);
  });

  it("names the sheet and row of a problem", async () => {
    const quiz = await importWorkspace();
    await expect(
      quiz.importCasesFrom(sample("sheets.xlsx"), { file: "sheets.xlsx", sheet: "Bad" }),
    ).rejects.toThrow('sheets.xlsx[Bad]:5: "input" is empty');
  });
});

describe("options in one column", () => {
  it("are lettered in the order of their labels, and the key follows its option", async () => {
    const quiz = await importWorkspace();
    const forms = questions(
      [{ text: TEXTS, label: [..."ABCD"] }, "C"],
      [byLabel("ABCD"), "C"],
      [TEXTS.map((text, at) => ({ text, label: "ABCD"[at] })).reverse(), "C"],
      [byLabel("abcd"), "c"],
      [byLabel("1234"), 3],
      [byLabel("0123"), "2"],
      [byLabel("FGHJ"), "H"],
      [{ 1: null, 2: null, ...byLabel("ABCD"), E: null }, "C"],
      [JSON.stringify(TEXTS), "C"],
    );
    await quiz.importCasesFrom(forms, WITH_OPTIONS);
    expect((await quiz.cases()).map(([, ...rest]) => rest)).toEqual(
      Array(9).fill([`Which?\n${LETTERED}`, "C"]),
    );
  });

  it("reach the task as they are typed in a cell of text, with a note", async () => {
    const quiz = await importWorkspace();
    const { notes } = await quiz.importCasesFrom(questions(["x\nB. y", "B"]), WITH_OPTIONS);
    expect(await quiz.cases()).toEqual([["1", "Which?\nA. x\nB. y", "B"]]);
    expect(notes).toEqual([expect.stringContaining("one option only")]);
  });

  it("are refused by column in any other form", async () => {
    const quiz = await importWorkspace();
    const forms = questions(
      [{ Backups: 1, "Code signing": 0 }, "A"],
      [{ text: TEXTS, label: ["A", "B"] }, "A"],
      [{ text: ["x", "y"], label: [0, 0] }, "A"],
      [[["x"], ["y"]], "A"],
      [byLabel("ABDE"), "C"],
    );
    expect(await problemsOf(quiz.importCasesFrom(forms, WITH_OPTIONS))).toEqual([
      ...[1, 2, 3, 4].map((line) => expect.stringContaining(`${line}: "options" holds`)),
      `5: the key "C" is none of the options' labels`,
    ]);
  });
});

describe("a key that is a number", () => {
  const numbers = ["1", "2", "3", "4"];
  const indexed = questions([TEXTS, 2], [numbers, 2]);

  it.each([
    [0, "C"],
    [1, "B"],
  ] as const)("is a place among the options under --index-base %i", async (indexBase, key) => {
    const quiz = await importWorkspace();
    await quiz.importCasesFrom(indexed, { ...WITH_OPTIONS, indexBase });
    expect((await quiz.cases()).map((row) => row[2])).toEqual([key, key]);
  });

  it("is never guessed to be a place", async () => {
    const quiz = await importWorkspace();
    const inTask = jsonLines([{ input: `Which?\n${LETTERED}`, expected: 2 }]);
    for (const importing of [
      () => quiz.importCasesFrom(indexed, WITH_OPTIONS),
      () => quiz.importCasesFrom(inTask, { file: "quiz.jsonl", check: "choice" }),
    ]) {
      await expect(importing()).rejects.toMatchObject({
        hint: expect.stringContaining("--index-base 0"),
      });
    }
  });

  it("stays an option's text if every key is one, with a note", async () => {
    const quiz = await importWorkspace();
    const { notes } = await quiz.importCasesFrom(questions([[4, 3, 2, 1], 2]), WITH_OPTIONS);
    expect((await quiz.cases()).map((row) => row[2])).toEqual(["2"]);
    expect(notes).toEqual([expect.stringContaining("--index-base")]);
  });

  it("stays an option's text among keys that are no places", async () => {
    const quiz = await importWorkspace();
    const { notes } = await quiz.importCasesFrom(
      questions([[22, 443], 443], [numbers, 2]),
      WITH_OPTIONS,
    );
    expect((await quiz.cases()).map((row) => row[2])).toEqual(["443", "2"]);
    expect(notes).toEqual([expect.stringMatching(/--index-base .* \(line 2\)/)]);
  });

  it("is refused if no option has that place", async () => {
    const quiz = await importWorkspace();
    const importing = quiz.importCasesFrom(questions([TEXTS, 0]), {
      ...WITH_OPTIONS,
      indexBase: 1,
    });
    expect(await problemsOf(importing)).toEqual([
      "1: the key 0 is no option's place: with --index-base 1 those are 1 to 4",
    ]);
  });
});

describe("a key that is a list", () => {
  it("gets a note under choice, where two letters pass neither it nor one letter", async () => {
    const quiz = await importWorkspace();
    const { notes } = await quiz.importCasesFrom(
      questions([TEXTS, ["A", "C"]], [TEXTS, "A"]),
      WITH_OPTIONS,
    );
    expect(notes).toEqual([expect.stringMatching(/any one of them.*--check set \(line 1\)/)]);
    for (const { task, truth } of allCases(await quiz.dataset()).map(({ content }) => content)) {
      const passes = (reply: string) =>
        choice.grade(truth.criteria[0], reply, task).outcome === "pass";
      expect(["A", "A, C", "Answer: A; C"].map(passes)).toEqual([true, false, false]);
    }
  });

  it("has its places lettered under set", async () => {
    const quiz = await importWorkspace();
    const keys = questions([TEXTS, [0, 2]], [TEXTS, "0, 2"]);
    await quiz.importCasesFrom(keys, { ...WITH_OPTIONS, check: "set", indexBase: 0 });
    expect((await quiz.cases()).map((row) => row[2])).toEqual(['["A","C"]', '["A","C"]']);
  });
});

it("joins several columns of input, and spells out an object among them", async () => {
  const quiz = await importWorkspace();
  const contexts = ["An alert fired.", null, { report: { image: "C:\\a.exe", hosts: ["ws-1"] } }];
  await quiz.importCasesFrom(
    jsonLines(contexts.map((context) => ({ context, question: "Who?", expected: "u1" }))),
    { file: "quiz.jsonl", input: ["context", "question"] },
  );
  expect((await quiz.cases()).map((row) => row[1])).toEqual([
    "An alert fired.\n\nWho?",
    "Who?",
    "report:\n  image: C:\\a.exe\n  hosts:\n    - ws-1\n\nWho?",
  ]);
});

it("warns of variants whose names differ only in letter case or Unicode form", async () => {
  const quiz = await importWorkspace();
  await quiz.importCasesFrom(QUIZ);
  const notesOn = async (...names: string[]) => {
    const rows = names.map((name) => `a,${name},f,1\n`).join("");
    return (await quiz.importRunsFrom(`case,variant,family,output\n${rows}`)).notes;
  };
  expect(await notesOn("alpha", "ALPHA", "caf\u00e9")).toEqual([
    expect.stringContaining('"alpha" and "ALPHA" differ only in letter case'),
  ]);
  expect(await notesOn("cafe\u0301")).toEqual([
    expect.stringContaining('"caf\u00e9" and "cafe\u0301"'),
  ]);
  expect(await notesOn("beta")).toEqual([]);
});

it("warns of a repeated flag only if a value is dropped", async () => {
  const flags =
    "--input a --input b --expected c --expected d --id e --id e --choices T --choices F";
  const args = `import cases quiz.csv --dataset quiz ${flags}`.split(" ");
  const program = programFor(args);
  const command = program.commands[0]!.commands[0]!.action(() => undefined);
  const warnings: string[] = [];
  warnOfRepeatedFlags(program, (message) => warnings.push(message));
  await program.parseAsync(args, { from: "user" });
  expect(command.opts()).toMatchObject({ input: ["a", "b"], expected: "d" });
  expect(warnings).toEqual([
    "--expected takes one value and was given 2. Only the last counts.",
    "--choices takes one value and was given 2. Only the last counts.",
  ]);
});
