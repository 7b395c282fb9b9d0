import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { criterionDefects, gradeReply } from "../../core/grading/checks/index.ts";
import { Criterion } from "../../schemas/criterion.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

type Row = Record<string, string>;

const lines = (file: string) =>
  readFileSync(sharedData(file), "utf8").split(/\r?\n/).filter(Boolean);
const jsonLines = (file: string): Row[] => lines(file).map((line) => JSON.parse(line));

function table(file: string): Row[] {
  const [header, ...rows] = lines(file).map((line) => line.split("\t"));
  return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at] ?? ""])));
}

const CHOICE = { check: "choice" };
const CWE = { check: "pattern", pattern: "CWE-\\d+" };
const MODELS = ["ChatGPT-3.5", "ChatGPT-4", "Gemini-1.5", "LLAMA3-70B", "LLAMA3-8B"];

const grade = (check: object, row: Row, reply: string) =>
  gradeReply(Criterion.parse({ ...check, expected: row.GT }), reply, { input: row.Prompt });

function defectiveRows(rows: Row[], check: object, input: string, key: string): number[] {
  return rows.flatMap((row, at) => {
    if (row[input].trim() === "") return [];
    const criterion = Criterion.parse({ ...check, expected: row[key] });
    return criterionDefects(criterion, { input: row[input] }).length > 0 ? [at + 1] : [];
  });
}

describe.skipIf(!hasSharedData)("on real data", () => {
  test.each([
    ["mcq", CHOICE, [1353, 1775, 1636, 1644, 1533]],
    ["rcm", CWE, [672, 720, 615, 659, 447]],
    ["rcm", { check: "exact" }, [672, 720, 615, 659, 447]],
  ])("saved %s answers under %o give the known counts", (name, check, counts) => {
    const cases = table(`cti-bench/cti-${name}.tsv`);
    const saved = table(`cti-bench/cti-${name}-responses.tsv`);
    const passes = (model: string) =>
      cases.filter((row, at) => grade(check, row, saved[at][model]).outcome === "pass").length;
    expect(MODELS.map(passes)).toEqual(counts);
  });

  test.each([
    ["mcq", CHOICE],
    ["rcm", CWE],
  ])("at least 99 in 100 raw %s replies are read as the authors read them", (name, check) => {
    const cases = table(`cti-bench/cti-${name}.tsv`);
    const saved = table(`cti-bench/cti-${name}-responses.tsv`);
    const agreeing = jsonLines(`cti-bench/cti-${name}-raw-gpt35.jsonl`).filter((run) => {
      const at = Number(run.case) - 1;
      return grade(check, cases[at], run.output).answer === saved[at]["ChatGPT-3.5"];
    });
    expect(agreeing.length / cases.length).toBeGreaterThanOrEqual(0.99);
  });

  test("the key that names a blank option is the only defect in CTI-Bench", () => {
    expect(defectiveRows(table("cti-bench/cti-mcq.tsv"), CHOICE, "Prompt", "GT")).toEqual([2236]);
    expect(defectiveRows(table("cti-bench/cti-rcm.tsv"), CWE, "Prompt", "GT")).toEqual([]);
  });

  test("no key of MMLU-Redux raises a false alarm", () => {
    const cases = jsonLines("mmlu-redux/cases.jsonl");
    expect(defectiveRows(cases, CHOICE, "input", "expected")).toEqual([]);
  });

  test.each([
    ["MAET", CHOICE],
    ["CWET", CHOICE],
    ["KCV", CHOICE],
    ["VOOD", CHOICE],
    ["CPST", { check: "number" }],
  ])("no key of SECURE %s raises a false alarm", (name, check) => {
    const cases = table(`secure/SECURE - ${name}.tsv`);
    expect(defectiveRows(cases, check, "Prompt", "Correct Answer")).toEqual([]);
  });
});
