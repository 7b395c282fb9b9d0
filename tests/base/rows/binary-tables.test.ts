import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { zipSync } from "fflate";
import { writeXlsx } from "hucre";
import { afterAll, describe, expect, it } from "vitest";
import { collectionIn } from "../../../core/base/rows/python-literal.ts";
import { readRows } from "../../../core/base/rows/read-rows.ts";
import { textOf } from "../../../core/base/rows/value.ts";

const folder = mkdtempSync(join(tmpdir(), "binary-tables-"));
afterAll(() => rmSync(folder, { recursive: true }));

const sample = (name: string) => join(import.meta.dirname, "samples", name);

function saved(name: string, content: Uint8Array) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

async function read(path: string, sheet?: string, columns = ["id", "input", "expected"]) {
  const rows: Record<string, string>[] = [];
  const problems: string[] = [];
  const notes: string[] = [];
  const onNote = ({ message }: { message: string }) => notes.push(message);
  for await (const entry of readRows(path, { columns, sheet, onNote })) {
    if (entry.kind === "problem") problems.push(`${entry.line}: ${entry.message}`);
    if (entry.kind !== "row") continue;
    const { names, values } = entry.cells;
    rows.push(Object.fromEntries(values.map((value, at) => [names[at], textOf(value)])));
  }
  return { rows, problems, notes };
}

describe("a Parquet file", () => {
  it("keeps its values and the names of its columns", async () => {
    expect((await read(sample("values.parquet"))).rows).toEqual([
      {
        large: "9007199254740993",
        decimal: "1.10",
        single: "0.1",
        missing: "",
        flag: "true",
        Flag: "false",
        day: "2024-03-01",
        moment: "2024-03-01 07:05:00+00:00",
        nested: '[{"port":443,"tags":["007",null]}]',
        map: '{"A":"x"}',
        bytes: "Café",
      },
    ]);
  });

  it("is read alone, even if its name looks like a glob", async () => {
    saved("part1.bin", readFileSync(sample("values.parquet")));
    const { rows } = await read(saved("part[1]*'.bin", readFileSync(sample("quiz.parquet"))));
    expect(rows.map(({ id }) => id)).toEqual(["007", "008"]);
  });
});

describe("a workbook", () => {
  it("gives what its cells show, below a title", async () => {
    const { rows, problems, notes } = await read(sample("values.xlsx"));
    expect(rows.map(({ expected }) => expected)).toEqual([
      ...["007", "007", "123456789012345", "0.3", "1.10", "25%", "TRUE"],
      ...["2024-03-01", "01.03.2024 09:05", "09:05", "one\ntwo", "42", "A", "very bold", ""],
    ]);
    expect(new Set(rows.map(({ input }) => input))).toEqual(new Set(["Shared"]));
    expect(problems).toEqual([]);
    expect(notes).toEqual([
      'the sheet "Values" was read, and not the hidden "Lists".',
      "this line was taken as the header, and 1 row above it skipped.",
    ]);
  });

  it("says when a format hides a number's digits", async () => {
    const rows = [
      ["id", "expected"],
      ["a", 0.5],
      ["b", 0.125],
    ];
    const style = { numFmt: "0.00" };
    const cells = new Map(["1,1", "2,1"].map((at) => [at, { style }]));
    const book = await writeXlsx({ sheets: [{ name: "Quiz", rows, cells }] });
    const { notes } = await read(saved("rounded.xlsx", book), undefined, ["id", "expected"]);
    expect(notes).toEqual([expect.stringMatching(/B3 .* holds 0\.125 .* 0\.13; [^(]*$/)]);
  });

  it("needs to be told which of several sheets to read", async () => {
    await expect(read(sample("sheets.xlsx"))).rejects.toMatchObject({
      message: expect.stringContaining('has the sheets "Good", "Bad"'),
      hint: expect.stringContaining("--sheet"),
    });
    await expect(read(sample("sheets.xlsx"), "Best")).rejects.toThrow('has no sheet "Best"');
    expect((await read(sample("sheets.xlsx"), "good")).rows).toEqual([
      { id: "q1", input: "Which port?", expected: "443" },
    ]);
  });

  it("refuses cells that cannot be trusted where they are needed, and notes the others", async () => {
    expect((await read(sample("sheets.xlsx"), "Bad")).problems).toEqual([
      expect.stringContaining('2: the cell C2 of "Bad" is a formula with no saved result'),
      '3: the cell C3 of "Bad" holds the error #REF!',
      expect.stringContaining('4: the cell C4 of "Bad" is a number of more than 15 digits'),
    ]);
    expect(await read(sample("sheets.xlsx"), "Bad", ["id"])).toMatchObject({
      problems: [],
      notes: [expect.stringMatching(/C2 .* \(and 2 other cells\)/)],
    });
  });
});

describe("a file that cannot be read", () => {
  const zipOf = (name: string, text = "0123456789abcdef") =>
    Buffer.from(zipSync({ [name]: Buffer.from(text) }));
  function statingSize(size: number) {
    const zip = Buffer.from(zipSync({ "xl/sharedStrings.xml": randomBytes(2 ** 18) }));
    zip.writeUInt32LE(size, zip.lastIndexOf("PK\x01\x02") + 24);
    return zip;
  }

  it.each([
    ["old.xls", Buffer.from("d0cf11e0a1b11ae1", "hex"), "(.xls), or one that is encrypted"],
    ["open.ods", zipOf("content.xml"), "an OpenDocument file"],
    ["cases.zip", zipOf("cases.csv"), "holds no workbook"],
    ["large.xlsx", statingSize(2 ** 27 + 1), "unpacks to more than 128 MiB"],
    ["far.xlsx", zipOf("xl/worksheets/sheet1.xml", '<c r="XFD9999"/>'), "10 million cells"],
    ["unsized.xlsx", statingSize(0), "does not state its size"],
    [
      "cut.xlsx",
      readFileSync(sample("quiz.xlsx")).subarray(0, 999),
      "cannot be read as a workbook",
    ],
    [
      "cut.parquet",
      readFileSync(sample("quiz.parquet")).subarray(0, 999),
      "cannot be read as Parquet",
    ],
    ["secret.parquet", Buffer.from("PARE\x20\0\0\0"), "an encrypted Parquet file"],
  ])("is named with the cause: %s", async (name, content, cause) => {
    const error = await read(saved(name, content)).catch((thrown: Error) => thrown.message);
    expect(error).toContain(name);
    expect(error).toContain(cause);
  });
});

describe("a list in a cell of text", () => {
  it.each([
    [`["a\\u00e9", "b\\"c"]`, ["aé", 'b"c']],
    [`['C:\\\\new', "it's", 'a\\xa0b', None]`, ["C:\\new", "it's", "a\u00a0b", null]],
    [`['a, b' 'c'\n 'd']`, ["a, b", "c", "d"]],
    [`[ 1.   2.5 10. ]`, ["1.0", "2.5", "10.0"]],
    [`array(['a', 'b'], dtype='<U1')`, ["a", "b"]],
    [`(np.str_('a'), np.int64(2),)`, ["a", "2"]],
    [`{1: 'a', 2: 'b'}`, { 1: "a", 2: "b" }],
  ])("is read from %s", (text, expected) => {
    expect(JSON.parse(textOf(collectionIn(text)!))).toEqual(expected);
  });

  it.each([
    "[a, b]",
    "['a' ... 'z']",
    "['a', 'b' 'c']",
    "['a''b']",
    "['a'] or",
    "'a'",
    "[".repeat(99),
  ])("is not guessed from %s", (text) => expect(collectionIn(text)).toBeUndefined());
});
