import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { DuckDBInstance } from "@duckdb/node-api";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { verifyDataset } from "../../../core/grading/datasets.ts";
import { checkCells } from "../../../core/results/exporting/cases/csv.ts";
import { exportCases, type ExportCasesOptions } from "../../../core/results/cases.ts";
import { CaseLine } from "../../../schemas/export.ts";
import { CASES, pinnedDrill, type Drill } from "../../pipeline/outside/pinned-drill.ts";

const INPUT = '=1+1, or "1.10"?\nSay é.';

let drill: Drill;
beforeAll(async () => void (drill = await pinnedDrill()));
afterAll(() => drill.cleanup());

const exported = async (options?: ExportCasesOptions) =>
  text((await exportCases(drill.workspace, "drill", options)).bytes);
const linesOf = (written: string) =>
  written
    .trimEnd()
    .split("\n")
    .map((line) => CaseLine.strict().parse(JSON.parse(line)));

test("cases come with the pin's hash, and without the truth or held-back cases", async () => {
  const written = await exported();
  expect(written).not.toMatch(/mallory|greed|secret|twin/);
  const lines = linesOf(written);
  expect(lines.map(({ id }) => id)).toEqual(["planted", "who", "why", "007"]);
  expect(lines[3]).toEqual({
    version: 1,
    dataset: "drill",
    datasetHash: (await verifyDataset(drill.workspace, "drill")).hash,
    pinnedVersion: 1,
    environment: "office",
    id: "007",
    heldBack: false,
    input: INPUT,
    clock: "2024-03-02T00:00:00Z",
  });
  expect(await exported({ format: "csv" })).not.toMatch(/mallory|greed|secret|twin/);
});

test("the truth and the held-back cases come when they are asked for", async () => {
  const written = await exported({ withTruth: true, heldBack: true });
  await expect(written).toMatchFileSnapshot("../../fixtures/graders-1/cases.jsonl");
  expect(linesOf(written).slice(2)).toMatchObject([
    { id: "why", criteria: [{ criterion: "It names greed." }] },
    { id: "007", expected: "1.10", accept: ["no"] },
    { id: "secret", heldBack: true, expected: "cellar" },
  ]);
});

test("in CSV, a spreadsheet neither runs nor rewrites a text, and none is cut", async () => {
  const rows = parse(await exported({ format: "csv", withTruth: true }), { columns: true });
  expect(rows[3]).toMatchObject({ id: "'007", input: `'${INPUT}`, expected: "'1.10" });

  const check = (input: string) => checkCells([{ id: "a", input } as CaseLine], ["id", "input"]);
  expect(check("x".repeat(32_000))).toEqual([]);
  expect(check("a\u001bb")).toEqual([expect.stringContaining('1 case, such as "a"')]);
  expect(() => check("x".repeat(32_001))).toThrow('The input of the case "a" is over 32,000');
});

test("the command writes Parquet by the file's ending, with text as text", async () => {
  const file = join(drill.folder, "it's [1].parquet");
  const { json } = await drill.cli(
    "export",
    "cases",
    "drill",
    "--with-truth",
    "-o",
    file,
    "--json",
  );
  expect(json).toMatchObject({ format: "parquet", cases: 4, leftOut: 1, withTruth: true });
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  const read = await connection.runAndReadAll("FROM read_parquet($1)", [
    join(drill.folder, "*.parquet"),
  ]);
  connection.closeSync();
  instance.closeSync();
  expect(read.getRowObjects()[3]).toMatchObject({
    id: "007",
    input: INPUT,
    expected: "1.10",
    heldBack: false,
    tier: null,
    pinnedVersion: 1n,
    datasetHash: json.hash,
  });
});

test("another hash, other signers or a changed byte is refused, and nothing is written", async () => {
  await expect(exported({ expect: "0".repeat(64) })).rejects.toMatchObject({
    code: "unexpected-hash",
  });
  const { keyFile } = await drill.newSigner("other@example.com");
  const key = await readFile(`${keyFile}.pub`, "utf8");
  const signers = await drill.write("../signers", `other@example.com ${key}`);
  await expect(exported({ signers })).rejects.toMatchObject({ code: "not-allowed" });

  const path = "datasets/drill/office/cases/all.yaml";
  const before = await readFile(join(drill.root, path), "utf8");
  await drill.write(path, before.replace("1.10", "1.11"));
  const file = join(drill.folder, "changed.jsonl");
  const { status, stderr } = await drill.cli("export", "cases", "drill", "-o", file);
  expect([status, existsSync(file)]).toEqual([3, false]);
  expect(stderr).toContain("office/cases/all.yaml");
  await drill.write(path, before);
});

test("a held-back id that no case has is named, since the case that was meant goes out", async () => {
  const mistyped = await pinnedDrill({ cases: [{ ...CASES.at(-1), id: "secrets" }] });
  onTestFinished(async () => void (await mistyped.cleanup()));
  const { cases, notes } = await exportCases(mistyped.workspace, "drill");
  expect([cases, notes]).toEqual([1, [expect.stringMatching(/does not exist: .secret\b/)]]);
});
