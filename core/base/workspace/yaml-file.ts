import { isMap, isNode, isScalar, LineCounter, type Document } from "yaml";
import type { z } from "zod";
import type { Problem } from "../../../schemas/error.ts";
import { errorWithProblems, messageOf } from "../errors.ts";
import { parseYamlDocuments } from "../system/yaml-documents.ts";
import { decodeText } from "./encoding.ts";

const MAX_YAML_CHARACTERS = 32 * 1024 * 1024;
export const NOT_UNICODE = "is not UTF-8 text; save it as UTF-8";

export type Parsed<Value> = { ok: true; value: Value } | { ok: false; problems: Problem[] };

export interface YamlText {
  path: string;
  document: Document;
  lineAt(offset: number): number;
}

export function parseYamlText(path: string, text: string, firstLine = 1): Parsed<YamlText> {
  if (text.length > MAX_YAML_CHARACTERS) {
    return {
      ok: false,
      problems: [{ path, message: "is over 32 MiB; split it, or use JSON Lines" }],
    };
  }
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line + firstLine - 1;
  const [document, second] = parseYamlDocuments(text, { lineCounter, merge: true });
  const problems = document.errors
    .slice(0, 20)
    .map(({ pos, message }) => ({ path, line: lineAt(pos[0]), message }));
  if (second) {
    const message = "a second YAML document starts here; give one only";
    problems.push({ path, line: lineAt(second.range?.[0] ?? 0), message });
  }
  return problems.length > 0
    ? { ok: false, problems }
    : { ok: true, value: { path, document, lineAt } };
}

/** Validates a document. Where the schema wants text, `007` and `1.10` stay as they were typed. */
export function validateYaml<Value>(yaml: YamlText, schema: z.ZodType<Value>): Parsed<Value> {
  try {
    let result = check(yaml, schema);
    if (result.error && keepAsTyped(yaml.document, result.error.issues))
      result = check(yaml, schema);
    if (result.success) return { ok: true, value: result.data };
    return { ok: false, problems: result.error.issues.map((issue) => toProblem(yaml, issue)) };
  } catch (error) {
    return { ok: false, problems: [{ path: yaml.path, message: messageOf(error) }] };
  }
}

export function parseYamlFile<Value>(
  path: string,
  bytes: Buffer,
  schema: z.ZodType<Value>,
): Parsed<Value> {
  const text = decodeText(bytes);
  if (text === undefined) return { ok: false, problems: [{ path, message: NOT_UNICODE }] };
  const yaml = parseYamlText(path, text);
  return yaml.ok ? validateYaml(yaml.value, schema) : yaml;
}

export function readYamlFile<Value>(path: string, bytes: Buffer, schema: z.ZodType<Value>): Value {
  const parsed = parseYamlFile(path, bytes, schema);
  if (parsed.ok) return parsed.value;
  throw errorWithProblems(
    "invalid-input",
    `${path} is not valid.`,
    parsed.problems,
    "Correct the file and try again.",
  );
}

function check<Value>(
  { document }: YamlText,
  schema: z.ZodType<Value>,
): z.ZodSafeParseResult<Value> {
  const value: unknown = document.toJS();
  return schema.safeParse(value ?? {}, {
    error: (issue) => (issue.input === undefined ? "is missing" : undefined),
  });
}

function keepAsTyped(document: Document, issues: z.core.$ZodIssue[]): boolean {
  const scalars = issues
    .flatMap(pathsWantingText)
    .map((path) => document.getIn(path, true))
    .filter(isScalar);
  for (const scalar of scalars) scalar.value = scalar.source ?? "";
  return scalars.length > 0;
}

function pathsWantingText(issue: z.core.$ZodIssue): PropertyKey[][] {
  if (issue.code === "invalid_type" && issue.expected === "string") return [issue.path];
  if (issue.code !== "invalid_union") return [];
  const inner = issue.errors.flat().flatMap(pathsWantingText);
  return inner.map((path) => [...issue.path, ...path]);
}

function toProblem(yaml: YamlText, issue: z.core.$ZodIssue): Problem {
  const unknownKey = issue.code === "unrecognized_keys" ? issue.keys[0] : undefined;
  const line = yaml.lineAt(offsetOf(yaml.document, issue.path, unknownKey));
  const place = issue.path.map(String).join(".");
  return { path: yaml.path, line, message: place ? `${place}: ${issue.message}` : issue.message };
}

/** The line of the value at `path`, for a problem that no schema can see. */
export function lineOf(yaml: YamlText, path: PropertyKey[]): number {
  return yaml.lineAt(offsetOf(yaml.document, path));
}

/** Where the value at `path` starts, or its nearest ancestor if it is missing. */
function offsetOf(document: Document, path: PropertyKey[], key?: string): number {
  const node = document.getIn(path, true);
  if (!isNode(node)) return path.length > 0 ? offsetOf(document, path.slice(0, -1)) : 0;
  const keyNode = isMap(node)
    ? node.items
        .map((pair) => pair.key)
        .filter(isScalar)
        .find(({ value }) => value === key)
    : undefined;
  return (keyNode ?? node).range?.[0] ?? 0;
}
