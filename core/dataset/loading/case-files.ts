import { isNode, isSeq } from "yaml";
import { z } from "zod";
import { Case } from "../../../schemas/case.ts";
import type { Problem } from "../../../schemas/error.ts";
import { messageOf } from "../../base/errors.ts";
import { NOT_UNICODE, parseYamlText, validateYaml, type Parsed } from "../../base/workspace.ts";
import { atOnce, type Steps } from "../../base/system.ts";
import { SEAL_PREFIX } from "../../base/records.ts";
import { parseCase, type CaseParser } from "./case-lines.ts";
import { commonEnds, countOf, lineAt, linesOf, type Lines } from "./lines.ts";

const MAX_CASE_FILE_BYTES = 480 * 1024 * 1024;
const LINES_A_STEP = 50;

export interface CaseAtLine {
  line: number;
  content: Case;
}

export interface CaseFile {
  cases: CaseAtLine[];
  problems: Problem[];
  /** Its cases are as they are written, so some of their values are seals. */
  hasSeals?: true;
  /** Of JSON Lines. */
  lines?: Lines;
}

export function caseFileFormat(path: string): "yaml" | "jsonl" | undefined {
  if (/\.ya?ml$/i.test(path)) return "yaml";
  return /\.(jsonl|ndjson)$/i.test(path) ? "jsonl" : undefined;
}

/**
 * A YAML file holds one case or a list of them; a JSON Lines file holds one on each line. The lines
 * that it begins and ends with as an `earlier` form of it did are not parsed again.
 */
export function parseCaseFile(path: string, bytes: Buffer, earlier?: CaseFile): CaseFile {
  return atOnce(parsingCaseFile(path, bytes, earlier));
}

export function* parsingCaseFile(
  path: string,
  bytes: Buffer,
  earlier?: CaseFile,
  parse = parseCase,
): Steps<CaseFile> {
  const refuse = (message: string): CaseFile => ({ cases: [], problems: [{ path, message }] });
  const format = caseFileFormat(path);
  if (!format)
    return refuse("is in cases/ but ends in neither .yaml nor .jsonl, so it would never be graded");
  if (bytes.length > MAX_CASE_FILE_BYTES) return refuse("is over 480 MiB; split it");
  const lines = linesOf(bytes);
  if (!lines) return refuse(NOT_UNICODE);

  const file: CaseFile = { cases: [], problems: [] };
  if (lines.utf8.includes(SEAL_PREFIX)) file.hasSeals = true;
  function add(part: Parsed<CaseAtLine[]>): void {
    if (part.ok) for (const found of part.value) file.cases.push(found);
    else for (const problem of part.problems) file.problems.push(problem);
  }
  if (format === "yaml") {
    add(parseYamlCases(path, lines.utf8.toString("utf8", lines.starts[0])));
    return file;
  }

  const { cases: known = [], lines: before } = earlier?.problems.length === 0 ? earlier : {};
  const { head, tail } = before ? commonEnds(before, lines) : { head: 0, tail: 0 };
  const [count, countBefore] = [countOf(lines), before ? countOf(before) : 0];
  file.cases = known.filter(({ line }) => line <= head);
  for (let at = head; at < count - tail; at++) {
    add(parseLine(path, lineAt(lines, at), at + 1, parse));
    if (at % LINES_A_STEP === 0) yield;
  }
  const shift = count - countBefore;
  for (const found of known.filter(({ line }) => line > countBefore - tail))
    file.cases.push(shift === 0 ? found : { line: found.line + shift, content: found.content });
  return { ...file, lines };
}

function parseLine(
  path: string,
  json: string,
  line: number,
  parse: CaseParser,
): Parsed<CaseAtLine[]> {
  if (json.trim() === "") return { ok: true, value: [] };
  const content = parse(json);
  if (content) return { ok: true, value: [{ line, content }] };
  try {
    JSON.parse(json);
  } catch (error) {
    return { ok: false, problems: [{ path, line, message: `is not JSON: ${messageOf(error)}` }] };
  }
  // JSON is YAML, and the slower YAML reader keeps a bare 1.10 as typed and explains what is wrong.
  return parseYamlCases(path, json, line);
}

function parseYamlCases(path: string, text: string, firstLine = 1): Parsed<CaseAtLine[]> {
  const yaml = parseYamlText(path, text, firstLine);
  if (!yaml.ok) return yaml;
  const { contents } = yaml.value.document;
  if (contents === null) return { ok: true, value: [] };
  const nodes: unknown[] = isSeq(contents) ? contents.items : [contents];
  const parsed = validateYaml(
    yaml.value,
    isSeq(contents) ? z.array(Case) : Case.transform((one) => [one]),
  );
  if (!parsed.ok) return parsed;
  const lineOf = (node: unknown): number =>
    yaml.value.lineAt(isNode(node) ? (node.range?.[0] ?? 0) : 0);
  return {
    ok: true,
    value: parsed.value.map((content, index) => ({ line: lineOf(nodes[index]), content })),
  };
}
