import { isAlias, isMap, isScalar, isSeq, type Document, type Scalar, type YAMLMap } from "yaml";
import { MAX_NESTING } from "./limits.ts";
import { JSON_LITERAL, textOf, type Mapping, type Value } from "./value.ts";

const NULL: Value = { kind: "literal", text: "null" };

/** A document that was parsed with the failsafe schema, with its aliases and merges followed. */
export function yamlValue(document: Document, lineAt: (offset: number) => number): Value {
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
