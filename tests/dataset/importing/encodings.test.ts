import { expect, it } from "vitest";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { importWorkspace, QUIZ } from "./import-workspace.ts";

const bytes = (text: string) => Buffer.from(text, "latin1");
const MOSCOW_1251 = "\xcc\xee\xf1\xea\xe2\xe0";
/** The second byte of ソ is a backslash, and that of ポ is a bar. */
const SOPO_SHIFT_JIS = "\x83\x5c\x83\x7c";
const quiz = (key: string) => bytes(`id,input,expected\na,Where?,${key}\n`);

it.each([
  ["windows-1251", MOSCOW_1251, "Москва"],
  ["Shift-JIS", SOPO_SHIFT_JIS, "ソポ"],
])("reads cases and answers in %s when told to", async (encoding, saved, text) => {
  const { importCasesFrom, importRunsFrom, cases, answers } = await importWorkspace();
  expect((await importCasesFrom(quiz(saved), { encoding })).notes).toEqual([]);
  expect(await cases()).toEqual([["a", "Where?", text]]);
  const runs = bytes(`{"case":"a","variant":"v","output":"${saved}"}\n`);
  await importRunsFrom(runs, { file: "runs.jsonl", encoding });
  expect(await answers()).toEqual([`a v ${text}`]);
});

it("says once that it assumed Windows-1252, and which rows it skipped", async () => {
  const { importCasesFrom, importRunsFrom } = await importWorkspace();
  expect((await importCasesFrom(quiz(MOSCOW_1251))).notes).toEqual([
    expect.stringMatching(/quiz\.csv: .* read as Windows-1252\. .* --encoding\.$/),
  ]);
  const { notes } = await importRunsFrom("Results\n\nof May\ncase,variant,output\na,gpt-4,x\n");
  expect(notes.filter((note) => note.includes("header"))).toEqual([
    expect.stringMatching(/runs\.csv:4: this line was taken as the header, and 2 rows above it/),
  ]);
});

it("refuses an unknown encoding, and bytes that do not fit the named one", async () => {
  const { importCasesFrom } = await importWorkspace();
  await expect(importCasesFrom(QUIZ, { encoding: "klingon" })).rejects.toThrow(/no known encoding/);
  await expect(importCasesFrom(quiz(MOSCOW_1251), { encoding: "utf-8" })).rejects.toThrow(
    /quiz\.csv:2: this line is not utf-8/,
  );
  const cutOff = bytes("id,input,expected\na,One?,1\nb,Two?,\x83");
  await expect(importCasesFrom(cutOff, { encoding: "shift_jis" })).rejects.toThrow(
    /quiz\.csv:3: this line is not shift_jis/,
  );
});

it("lets a byte-order mark overrule the named encoding", async () => {
  const { importCasesFrom, cases } = await importWorkspace();
  await importCasesFrom("\uFEFFid,input,expected\na,Where?,Москва\n", { encoding: "windows-1251" });
  expect(await cases()).toEqual([["a", "Where?", "Москва"]]);
});

it("notes an assumed encoding on the terminal and in JSON, unless --encoding names it", async () => {
  const { cli, write } = await temporaryWorkspace();
  await write(
    "examples.csv",
    bytes(`id,criterion,input,output,label\na,Right,Where?,${MOSCOW_1251},pass\n`),
  );
  await write("verdicts.csv", "example,verdict\na,pass\n");
  const command = "judge test other examples.csv --verdicts verdicts.csv --json".split(" ");
  const assumed = await cli(...command);
  expect(assumed.stderr).toMatch(/^Note: examples\.csv: .*Windows-1252/m);
  expect(assumed.json).toMatchObject({ examples: 1, notes: [expect.stringMatching(/1252/)] });
  const named = await cli(...command, "--encoding", "windows-1251");
  expect(named.status).toBe(0);
  expect(named.json).not.toHaveProperty("notes");
});
