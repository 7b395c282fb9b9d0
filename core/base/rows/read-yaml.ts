import {
  LineCounter,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type Document,
  type Scalar,
  type YAMLMap,
} from "yaml";
import { messageOf } from "../errors.ts";
import { parseYamlDocuments } from "../system/yaml-documents.ts";
import { MAX_ROW_LENGTH, rowTooLarge, MAX_NESTING } from "./limits.ts";
import { MappingRows } from "./mapping-rows.ts";
import type { Entry } from "./cells.ts";
import { readLines, type TextFile } from "./text-file.ts";
import { JSON_LITERAL, textOf, type Mapping, type Value } from "./value.ts";

/** The parser needs far more memory than its text, so a long file is parsed in pieces. */
const PIECE_LENGTH = 2 ** 20;

interface Piece {
  text: string;
  firstLine: number;
}

const NULL: Value = { kind: "literal", text: "null" };

/** Reads a list of rows, a mapping that wraps one, or a document for each row. */
export async function* readYaml(file: TextFile, columns: readonly string[]): AsyncGenerator<Entry> {
  const rows = new MappingRows(columns);
  for await (const piece of readPieces(file)) yield* parsePiece(piece, rows);
}

/** Cuts the text between documents, or between the items of a lone document's outermost list. */
async function* readPieces(file: TextFile): AsyncGenerator<Piece> {
  let piece: Piece = { text: "", firstLine: 1 };
  let itemIndent = Infinity;
  let hasContent = false;
  let hasManyDocuments = false;
  for await (const [text, line] of readLines(file)) {
    const startsDocument = /^---(\s|$)/.test(text);
    const indent = /^ *(?=-( |$))/.exec(text)?.[0].length;
    hasManyDocuments ||= startsDocument && hasContent;
    hasContent ||= !startsDocument && /^\s*[^\s#%]/.test(text);
    const startsItem = indent === itemIndent && !hasManyDocuments;
    if (piece.text.length > PIECE_LENGTH && (startsDocument || startsItem)) {
      yield piece;
      // Under a key, the rest of the list may be followed by the other keys of its wrapper.
      piece = { text: startsItem ? "rows:\n" : "\n", firstLine: line - 1 };
    }
    if (indent !== undefined) itemIndent = Math.min(itemIndent, indent);
    piece.text += `${text}\n`;
    if (piece.text.length > MAX_ROW_LENGTH) throw rowTooLarge(file.path, line);
  }
  yield piece;
}

function* parsePiece({ text, firstLine }: Piece, rows: MappingRows): Generator<Entry> {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => firstLine - 1 + lineCounter.linePos(offset).line;
  for (const document of parseYamlDocuments(text, { schema: "failsafe", lineCounter })) {
    for (const { pos, message } of document.errors) yield invalid(lineAt(pos[0]), message);
    if (document.errors.length > 0 || document.contents === null) continue;
    const line = lineAt(document.range?.[0] ?? 0);
    try {
      yield* rows.entries(yamlValue(document, lineAt), line);
    } catch (error) {
      yield invalid(line, messageOf(error));
    }
  }
}

function invalid(line: number, cause: string): Entry {
  return { kind: "problem", line, message: `not valid YAML: ${cause}` };
}

/** A document that was parsed with the failsafe schema, with its aliases and merges followed. */
function yamlValue(document: Document, lineAt: (offset: number) => number): Value {
  function convert(node: unknown, depth: number): Value {
    if (depth > MAX_NESTING) throw new Error(`nested more than ${MAX_NESTING} levels deep`);
    if (isScalar(node)) return scalarValue(node);
    if (isMap(node)) return mappingOf(node, depth);
    if (isSeq(node)) {
      return { kind: "list", items: node.items.map((item) => convert(item, depth + 1)) };
    }
    return isAlias(node) ? convert(node.resolve(document), depth + 1) : NULL;
  }

  function mappingOf(node: YAMLMap, depth: number): Mapping {
    const entries = new Map<string, Value>();
    for (const pair of node.items) {
      const name = textOf(convert(pair.key, depth + 1));
      const value = convert(pair.value, depth + 1);
      if (name === "<<") merge(entries, value);
      else entries.set(name, value);
    }
    return { kind: "mapping", line: lineAt(node.range?.[0] ?? 0), entries };
  }

  return convert(document.contents, 0);
}

function scalarValue({ value, type }: Scalar): Value {
  const text = typeof value === "string" ? value : "";
  if (type !== "PLAIN") return { kind: "text", text };
  if (text === "" || text === "~") return NULL;
  return { kind: JSON_LITERAL.test(text) ? "literal" : "text", text };
}

function merge(entries: Map<string, Value>, source: Value): void {
  if (source.kind === "list") for (const item of source.items) merge(entries, item);
  if (source.kind !== "mapping") return;
  for (const [name, value] of source.entries) if (!entries.has(name)) entries.set(name, value);
}
