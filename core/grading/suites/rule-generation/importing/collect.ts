import type { Problem } from "../../../../../schemas/error.ts";
import { esqlSyntaxFault } from "../../../../environments/languages.ts";
import { compareBytewise, unlessMissing } from "../../../../base/system.ts";
import { plural, quote, unique } from "../../../../base/values.ts";
import { esqlOf, Reference, REFERENCE_FIELDS } from "./reference.ts";
import type { Scoring } from "./rule-case.ts";
import { describeProblem, GroundsealError } from "../../../../base/errors.ts";
import { readdir, stat } from "node:fs/promises";
import { join, parse as parsePath } from "node:path";
import { parse as parseToml, TomlError } from "smol-toml";
import {
  MAX_ROW_LENGTH,
  openTextFile,
  readChunks,
  readRows,
  rowTooLarge,
  textOf,
  type Cells,
  type ReadOptions,
} from "../../../../base/reading.ts";
import { isObject } from "../../../../base/data.ts";
import { riskScoreOf, type Fields } from "../fields.ts";

const IDS_NAMED = 3;

const REFERENCE_FILE = /\.(?:toml|json|jsonl|ndjson|ya?ml)$/i;

export interface PlacedReference {
  id: string;
  path: string;
  line?: number;
  reference: Reference;
}

/** Every valid rule under its id, and all that is wrong with the others. */
export async function collectReferences(
  paths: readonly string[],
  encoding?: string,
): Promise<{ references: PlacedReference[]; problems: Problem[]; notes: string[] }> {
  const references = new Map<string, PlacedReference>();
  const problems: Problem[] = [];
  const notes: string[] = [];
  const onNote = (note: Problem): void => void notes.push(describeProblem(note));
  for await (const found of readReferences(paths, { encoding, onNote })) {
    const { path, line } = found;
    if (!("fields" in found)) {
      problems.push(found);
      continue;
    }
    const { data: reference, error } = Reference.safeParse(found.fields);
    for (const issue of error?.issues ?? []) {
      problems.push({ path, line, message: [...issue.path.slice(0, 1), issue.message].join(" ") });
    }
    if (!reference) continue;
    // In Kibana's export, `id` belongs to one installation, and `rule_id` to the rule.
    const id = reference.rule_id ?? reference.id ?? String(references.size + 1);
    const twin = references.get(id);
    if (twin) {
      const place = twin.line === undefined ? twin.path : `${twin.path}:${twin.line}`;
      problems.push({ path, line, message: `the id ${quote(id)} is also at ${place}` });
    } else references.set(id, { id, path, line, reference });
  }
  return { references: [...references.values()], problems, notes };
}

/** What was inferred, and what will not be measured. */
export function notesOn(references: readonly PlacedReference[], scoring: Scoring): string[] {
  const positive = references.filter(({ reference }) => reference.category !== "negative");
  const note = (what: string, test: (reference: Reference) => boolean): string[] => {
    const ids = positive.filter(({ reference }) => test(reference)).map(({ id }) => id);
    const shown = [...ids.slice(0, IDS_NAMED), ...(ids.length > IDS_NAMED ? ["…"] : [])];
    return ids.length === 0 ? [] : [`${plural(ids.length, "rule")} ${what} (${shown.join(", ")}).`];
  };
  const isCompared = scoring.evaluators.includes("esql-functional-equivalence");
  return [
    ...note("with no prompt: the request was made from the description", ({ prompt }) => !prompt),
    ...note("with no ES|QL: equivalence does not apply", (one) => isCompared && !esqlOf(one)),
    ...note("with no severity to match", ({ severity }) => severity === undefined),
    ...note("with no risk score to match", ({ riskScore }) => riskScore === undefined),
    ...note("whose own ES|QL does not parse", hasBrokenEsql),
    ...modeNotes(scoring, positive.length < references.length),
  ];
}

function hasBrokenEsql(reference: Reference): boolean {
  const query = esqlOf(reference);
  return query !== undefined && esqlSyntaxFault(query, { allowsBareStar: true }) !== undefined;
}

function modeNotes({ mode, indices, evaluators }: Scoring, hasNegative: boolean): string[] {
  if (mode === "default") {
    return indices ? [] : ["Without --index, a claim that an index is missing cannot be checked."];
  }
  return hasNegative && evaluators.includes("rejection")
    ? ["In this mode an empty answer passes a negative case, so certifying needs `--waive sanity`."]
    : [];
}

/** A reference rule as its file has it, or why a part of the file holds none. */
type Found = { path: string; line?: number } & ({ fields: Fields } | Problem);

/** The rules in these files and folders, in a fixed order. */
export async function* readReferences(
  paths: readonly string[],
  reading: ReadOptions,
): AsyncGenerator<Found> {
  for (const path of unique((await Promise.all(paths.map(filesAt))).flat())) {
    if (/\.toml$/i.test(path)) yield await readToml(path, reading);
    else yield* readList(path, reading);
  }
}

async function filesAt(path: string): Promise<string[]> {
  if (!(await unlessMissing(stat(path)))?.isDirectory()) return [path];
  const names = (await readdir(path, { recursive: true }))
    .filter((name) => REFERENCE_FILE.test(name) && !/(?:^|[\\/])\./.test(name))
    .sort(compareBytewise);
  if (names.length > 0) return names.map((name) => join(path, name));
  const hint = "Give a folder that has TOML, JSON or YAML files.";
  throw new GroundsealError("not-found", `${path} holds no reference rules.`, hint);
}

async function* readList(path: string, reading: ReadOptions): AsyncGenerator<Found> {
  let isEmpty = true;
  for await (const entry of readRows(path, { ...reading, columns: REFERENCE_FIELDS })) {
    if (entry.kind === "blank") continue;
    isEmpty = false;
    const { line } = entry;
    if (entry.kind === "problem") yield { path, line, message: entry.message };
    else yield { path, line, fields: fieldsOf(entry.cells) };
  }
  if (isEmpty) yield { path, message: "it holds no rules" };
}

/** Scalars stay text as typed, so that the id `007` does. */
function fieldsOf(cells: Cells): Fields {
  return Object.fromEntries(
    REFERENCE_FIELDS.flatMap((name): [string, unknown][] => {
      const value = cells.value(name) ?? cells.value(`rule.${name}`);
      const text = value ? textOf(value) : "";
      if (text.trim() === "") return [];
      const isNested = value?.kind === "list" || value?.kind === "mapping";
      return [[name, isNested ? JSON.parse(text) : text]];
    }),
  );
}

/** One rule in a `[rule]` table, as in Elastic's detection-rules repository. */
async function readToml(path: string, reading: ReadOptions): Promise<Found> {
  let text = "";
  for await (const chunk of readChunks(await openTextFile(path, reading))) {
    text += chunk;
    if (text.length > MAX_ROW_LENGTH) throw rowTooLarge(path, 1);
  }
  try {
    const { rule } = parseToml(text);
    if (!isObject(rule)) return { path, message: "it has no [rule] table" };
    const fields: Fields = rule;
    // People know such a rule by its file, and its `rule_id` is a UUID.
    const named = { id: fields.id ?? parsePath(path).name, rule_id: undefined };
    const esqlQuery = fields.esqlQuery ?? fields.esql_query;
    return { path, fields: { ...fields, ...named, esqlQuery, riskScore: riskScoreOf(fields) } };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { path, line: error.line, message: error.message.split("\n", 1).join("") };
  }
}
