import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { readRows, type Entry } from "../../../core/base/rows/read-rows.ts";

const folder = mkdtempSync(join(tmpdir(), "rows-"));
afterAll(() => rmSync(folder, { recursive: true }));
const columns = ["id", "input", "expected"];

async function entries(name: string, content: string | Buffer, known = columns) {
  writeFileSync(join(folder, name), content);
  const found: Entry[] = [];
  for await (const entry of readRows(join(folder, name), { columns: known })) found.push(entry);
  return found;
}

async function read(name: string, content: string | Buffer, known = columns) {
  return (await entries(name, content, known)).flatMap((entry): unknown[] => {
    if (entry.kind === "problem") return [`${entry.line}: ${entry.message}`];
    return entry.kind === "row" ? [known.map((column) => entry.cells.text(column))] : [];
  });
}

describe("files as people save them", () => {
  const rows = [
    ["007", 'Café’s "best",\nor not?', "no"],
    ["9007199254740993", "Version?", "1.10"],
  ];
  const table = (s: string) =>
    `id${s}input${s}expected\n007${s}"Café’s ""best"",\nor not?"${s}no\n9007199254740993${s}Version?${s}1.10\n`;
  const csv = table(",");
  const one = String.raw`{"id":"007","input":"Café’s \"best\",\nor not?","expected":"no"}`;
  const two = `{"id":9007199254740993,"input":"Version?","expected":1.10}`;
  const yaml = `- id: 007\n  input: |-\n    Café’s "best",\n    or not?\n  expected: no\n- {id: 9007199254740993, input: Version?, expected: 1.10}\n`;

  it.each<[string, string | Buffer]>([
    ["clean.csv", csv],
    ["bom-crlf.csv", `\ufeff${csv.replaceAll("\n", "\r\n")}`],
    ["old-mac.csv", csv.replaceAll("\n", "\r")],
    ["semicolons.csv", table(";")],
    ["padded.csv", table(", ")],
    ["declared.csv", `sep=;\n${table(";")}`],
    ["excel.tsv", table("\t")],
    ["utf-16.txt", Buffer.from(`\ufeff${table("\t")}`, "utf16le")],
    ["utf-16be-unmarked.csv", Buffer.from(csv, "utf16le").swap16()],
    ["windows-1252.csv", Buffer.from(csv.replace("’", "\x92"), "latin1")],
    ["title.csv", `Quiz, second draft,,\n\n${csv},,\n\n`],
    ["header-case.csv", csv.replace("id,input,expected", " ID,Input ,EXPECTED")],
    ["array.json", `[\n${one},\n// a comment\n${two},\n]`],
    ["wrapped.json", `{"id":"quiz","tags":[{"a":1}],"cases":[${one},${two}],"count":2}`],
    ["wrapped-twice.json", `{"data":{"items":[${one},${two}]}}`],
    ["lines.jsonl", `${one}\r\n\r\n${two}`],
    ["lines-misnamed.json", `${one}\n${two}\n`],
    ["array-misnamed.csv", `[${one},${two}]`],
    ["list.yaml", yaml],
    ["wrapped-yaml.txt", `cases:\n${yaml}`],
    ["documents.yml", `---\n${one}\n---\n${two}\n`],
  ])("%s gives the same rows, exactly as typed", async (name, content) => {
    expect(await read(name, content)).toEqual(rows);
  });
});

it("keeps the bare quotes of plain TSV, even around a whole cell", async () => {
  const tsv = 'id\tinput\texpected\n1\t"Open\t"yes"\n2\tsay "hi"\t5"\n';
  expect(await read("plain.tsv", tsv)).toEqual([
    ["1", '"Open', '"yes"'],
    ["2", 'say "hi"', '5"'],
  ]);
});

it("takes spaces around quotes for layout, and keeps a cell that is only partly quoted", async () => {
  const csv = 'id,input,expected\n1, "a,b" , c\n2,"Hi" he ""said"",5" disk\n3,"a,b" c,d\n4,x,y\n';
  expect(await read("loose.csv", csv)).toEqual([
    ["1", "a,b", " c"],
    ["2", '"Hi" he ""said""', '5" disk'],
    expect.stringMatching(/^4: text follows a closing quote/),
    ["4", "x", "y"],
  ]);
});

it("reads a byte that Windows-1252 lacks as a replacement character", async () => {
  const csv = Buffer.from("id,input,expected\n1,\x81\x80,x\n", "latin1");
  expect(await read("gap.csv", csv)).toEqual([["1", "\uFFFD€", "x"]]);
});

it("finds a header of unknown names below a title, and keeps their spelling", async () => {
  const [first] = await entries("wide.csv", "Results;;\nGT;Model A;b\nA;B;C\nA;;\n", ["case"]);
  expect(first).toMatchObject({ line: 3, cells: { names: ["GT", "Model A", "b"] } });
});

it("reaches nested values, and shows them as JSON with their numbers as typed", async () => {
  const known = ["output", "output.tags.1", "cost"];
  const want = [['{"score":1.10,"tags":["a","b"]}', "b", ""]];
  const json = '{"output": {"score": 1.10, "tags": ["a", "b"]}, "cost": null}';
  expect(await read("nested.jsonl", json, known)).toEqual(want);
  const yaml = "base: &b {cost: ~}\nrows:\n- <<: *b\n  output: {score: 1.10, tags: [a, b]}\n";
  expect(await read("nested.yaml", yaml, known)).toEqual(want);
});

it("lets only spaces stand before an opening quote", async () => {
  const table = 'id,input,expected\n1,\u3000"5 inch,b\n2,\t"a,b"\n3, "a,\t""b""",c\n';
  expect(await read("spaces.csv", table)).toEqual([
    ["1", '\u3000"5 inch', "b"],
    ["2", '\t"a', 'b"'],
    ["3", 'a,\t"b"', "c"],
  ]);
});

it("names every unreadable line and reads on", async () => {
  expect(await read("bad.csv", 'id,input,expected\n1,a,b,c\n2,a\n3,a,b\n4,"a,b\n')).toEqual([
    expect.stringMatching(/^2: the header has 3 cells and this row has 4/),
    expect.stringMatching(/^3: .* has 2/),
    ["3", "a", "b"],
    expect.stringMatching(/^5: .*never closed/),
  ]);
  expect(await read("bad.jsonl", '{"id":1\n{"id":2}\n{"id":3,"id":4}\n[1]\n')).toEqual([
    expect.stringMatching(/^1: not valid JSON/),
    ["2", undefined, undefined],
    expect.stringMatching(/^3: .*twice/),
    expect.stringMatching(/^4: a row must be an object/),
  ]);
  expect((await read("cut.json", '[\n{"id":1},\n{"id":'))[1]).toMatch(/not valid JSON: it ends/);
  expect((await read("two.csv", "id,input,input\n"))[0]).toMatch(/^1: two columns/);
});

it("refuses what is too deep, too long, not text or in two encodings", async () => {
  expect((await read("deep.json", `[{"id":${"[".repeat(1e5)}`))[0]).toMatch(/64 levels/);
  expect((await read("loop.yaml", "- &a {id: *a}"))[0]).toMatch(/stands inside what it refers to/);
  await expect(read("long.csv", `id\n${"x".repeat(34e6)}`)).rejects.toThrow(/:2: .*longer/);
  await expect(read("book.xlsx", "PK\x03\x04")).rejects.toThrow(/cannot be read as a workbook/);
  const mixed = Buffer.concat([Buffer.from("id\né\n"), Buffer.from("é\n", "latin1")]);
  await expect(read("mixed.csv", mixed)).rejects.toThrow(/:3: this line is not UTF-8/);
});

it("keeps rows and their lines right across the pieces of a long file", async () => {
  const input = "é😀".repeat(20_000);
  const ids = Array.from({ length: 40 }, (_, index) => `${index}`);
  const items = ids.map((id) => JSON.stringify({ id, input }));
  for (const [name, content] of [
    ["long.json", `{"cases":[\r\n${items.join(",\r\n")}]}`],
    ["long.yaml", `cases:\n${items.map((item) => `  - ${item}\n`).join("")}count: 40\n`],
    ["long.csv", `id,input\r\n${ids.map((id) => `${id},${input}\r\n`).join("")}`],
  ]) {
    const found = (await entries(name, content)).map(
      (row) => row.kind === "row" && [row.line, row.cells.text("input") === input],
    );
    expect(found).toEqual(ids.map((id) => [Number(id) + 2, true]));
  }
});

it("reads a quoted cell of many lines that is longer than a piece of the file", async () => {
  const input = 'a "b",\nplain\n'.repeat(30_000);
  const csv = `id,input,expected\n0,,\n1,"${input.replaceAll('"', '""')}",x\n2,y,z\n`;
  const found = (await entries("tall.csv", csv)).map(
    (row) => row.kind === "row" && [row.line, row.cells.text("input")],
  );
  expect(found).toEqual([
    [2, ""],
    [3, input],
    [60_004, "y"],
  ]);
});

it("reads back any cells that were written with standard quoting", async () => {
  const cell = fc.string({ unit: fc.constantFrom('"', ",", ";", "\t", "\n", " ", "a", "\\") });
  const quote = (text: string) =>
    /[",;\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  const table = fc.array(fc.tuple(fc.constant("1"), cell, cell), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(table, fc.constantFrom(",", ";", "\t"), async (rows, separator) => {
      const text = [columns, ...rows].map((row) => row.map(quote).join(separator)).join("\n");
      expect(await read("any.txt", text)).toEqual(rows);
    }),
    { seed: 1, numRuns: 300 },
  );
});
