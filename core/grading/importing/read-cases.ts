import { Case } from "../../../schemas/case.ts";
import { GroundsealError } from "../../base/errors.ts";
import { quote, unique } from "../../base/values.ts";
import { textOf, type Cells, type Row, type Value } from "../../base/reading.ts";
import { noteOn, Source, type IncomingCase, type IncomingCases } from "../../dataset/editing.ts";
import { criterionTemplate, type CriterionTemplate } from "./criterion-template.ts";
import { KeyLetters, type Question } from "./key-letters.ts";
import type { ImportCasesOptions } from "./options.ts";
import { optionsIn } from "./published-options.ts";
import { taskInput } from "./task-input.ts";

const MAX_IMPORT_LENGTH = 128 * 2 ** 20;
const EMPTY: Value = { kind: "text", text: "" };

type Settings = ImportCasesOptions & {
  inputs: string[];
  expected: string;
  template: CriterionTemplate;
};

/** What is shared by the rows of one file. */
interface Reading {
  settings: Settings;
  source: Source;
  letters: KeyLetters;
}

interface Key {
  expected: string;
  accept?: string[];
}

export async function readCases(options: ImportCasesOptions): Promise<IncomingCases> {
  const { id: idColumn = "id", input = "input", expected = "expected" } = options;
  const inputs = unique([input].flat());
  const settings = { ...options, inputs, expected, template: criterionTemplate(options) };
  const named = namedColumns(settings);
  const source = new Source(options.file, unique([idColumn, expected, ...named]), options);
  const letters = new KeyLetters(source, settings.template.check, options);

  const cases = new Map<string, IncomingCase>();
  const withoutId: number[] = [];
  const withoutKey: number[] = [];
  let [row, length] = [0, 0];
  for await (const entry of source.rows(options.onProgress)) {
    const { line, cells } = entry;
    row++;
    const typedId = cells.text(idColumn)?.trim();
    if (typedId === undefined) withoutId.push(line);
    if (needsKey(settings) && !cells.text(expected)?.trim()) withoutKey.push(line);
    const id = typedId === "" ? "" : `${options.idPrefix ?? ""}${typedId ?? row}`;

    const twin = cases.get(id);
    if (twin) source.reject(line, `the id ${quote(id)} is also on line ${twin.line}`);
    const json = caseLine(id, entry, { settings, source, letters });
    if (twin || json === undefined) continue;
    cases.set(id, { id, line, row, environment: environmentOf(cells, options), json });
    length += json.length;
    if (length > MAX_IMPORT_LENGTH) throw tooLarge(options.file, line);
  }

  source.requireColumns(
    options.expected === undefined ? named : unique([...named, expected]),
    "Name the columns with --id, --input and --expected.",
  );
  if (source.has(idColumn)) for (const line of withoutId) source.reject(line, "this row has no id");
  const notes = [
    ...source.notes,
    ...noteOn(source.blankLines, "blank row", "skipped"),
    ...noteOn(withoutKey, "case", "with no key, to be resolved in the audit"),
    ...letters.finish(),
  ];
  return { source, cases: [...cases.values()], notes };
}

/** A judge that is given a criterion can do without a reference answer. */
function needsKey(settings: Settings): boolean {
  return takesKey(settings) && (settings.criterion ?? settings.criterionColumn) === undefined;
}

function takesKey({ template }: Settings): boolean {
  return template.check !== "esql-syntax";
}

function namedColumns(settings: Settings): string[] {
  const { id, inputs, expected, typeColumn, environmentColumn } = settings;
  const { optionColumns = [], acceptColumns = [] } = settings;
  const key = needsKey(settings) ? expected : undefined;
  const columns = [id, ...inputs, key, typeColumn, environmentColumn, settings.criterionColumn];
  return [...columns.filter((name) => name !== undefined), ...optionColumns, ...acceptColumns];
}

function caseLine(id: string, row: Row, reading: Reading): string | undefined {
  const { settings, source } = reading;
  const { line, cells } = row;
  const parts = settings.inputs.map((column): Value => cells.value(column) ?? EMPTY);
  if (parts.every((part) => textOf(part).trim() === "")) {
    const verb = parts.length > 1 ? "are" : "is";
    const names = settings.inputs.map(quote).join(" and ");
    source.reject(line, `${names} ${verb} empty, so there is no task`);
    return undefined;
  }
  const options = optionsIn(cells, settings.optionColumns ?? []);
  if (typeof options === "string") {
    source.reject(line, options);
    return undefined;
  }
  const input = taskInput(
    parts,
    options.map(({ text }) => text),
  );
  const key = takesKey(settings) ? keyOf(cells, { line, input, options }, reading) : undefined;

  const isJudged = settings.template.check === "judge";
  if (isJudged && needsKey(settings) && !cells.text(settings.expected)?.trim()) {
    source.reject(line, `${quote(settings.expected)} is empty, so the judge has nothing to go by`);
  }
  const own = isJudged && key ? judgedBy(cells, key, settings) : key;
  const type = settings.typeColumn && cells.text(settings.typeColumn)?.trim();
  const content = {
    id,
    ...(type && { type }),
    task: { input },
    truth: { criteria: [{ ...settings.template, ...own }] },
  };
  const issues = Case.safeParse(content).error?.issues ?? [];
  for (const { path, message } of issues) source.reject(line, `${path.join(".")}: ${message}`);
  return issues.length > 0 ? undefined : JSON.stringify(content);
}

/** A list is the members of a set; to any other check it is the key and its alternatives. */
function keyOf(cells: Cells, question: Question, { settings, letters }: Reading): Key {
  const answersIn = (column: string): string[] =>
    settings.template.check === "set"
      ? [cells.text(column)?.trim() ?? ""]
      : itemsOf(cells.value(column));
  const own = answersIn(settings.expected);
  letters.noteKeys(own, question);
  const typed = [...own, ...(settings.acceptColumns ?? []).flatMap(answersIn)];
  const [expected = "", ...others] = letters.lettered(typed, question);
  const accept = unique(others).filter((answer) => answer !== "" && answer !== expected);
  return { expected, ...(accept.length > 0 && { accept }) };
}

function judgedBy(
  cells: Cells,
  { expected, accept = [] }: Key,
  settings: Settings,
): { criterion?: string; reference?: string } {
  const { criterionColumn } = settings;
  return {
    ...(criterionColumn !== undefined && { criterion: cells.text(criterionColumn)?.trim() ?? "" }),
    ...(expected !== "" && { reference: [expected, ...accept].join("\n\nAlso right:\n") }),
  };
}

function itemsOf(value: Value | undefined): string[] {
  if (!value || (value.kind === "list" && value.items.length === 0)) return [""];
  return (value.kind === "list" ? value.items : [value]).map((item) => textOf(item).trim());
}

function environmentOf(cells: Cells, options: ImportCasesOptions): string {
  const { environment = "", environmentColumn } = options;
  const value = environmentColumn === undefined ? "" : (cells.text(environmentColumn) ?? "").trim();
  return value === "" ? environment : value;
}

function tooLarge(file: string, line: number): GroundsealError {
  return new GroundsealError(
    "too-large",
    `${file}:${line}: the cases so far hold over ${MAX_IMPORT_LENGTH / 2 ** 20} million characters.`,
    "Split the file, or keep bulky material in the evidence.",
  );
}
