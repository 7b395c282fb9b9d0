// What a pipeline can start with, other than a name.
import { semanticError } from "./errors.ts";
import { columnsOf, type Step } from "./operators.ts";
import { expression, fits, labelled, namePattern, type Node, schema, unary } from "./parser.ts";
import { bind, cast, predicate, TEXT_TESTS } from "./scalars.ts";
import type { Scope } from "./scope.ts";
import type { Tokens } from "./tokens.ts";
import { type Column, convert, nullOf, type Table, toText } from "./values.ts";

type Source = (scope: Scope) => Table;
type Named = [name: string, table: Table];

/** Columns of one name and different types get the type as a suffix. */
function united(parts: Named[], sourceColumn?: string, inner = false): Table {
  const same = (a: Column) => (b: Column) => a.name === b.name && a.type === b.type;
  const all = parts
    .flatMap(([, { columns }]) => columns)
    .filter((column, at, columns) => columns.findIndex(same(column)) === at)
    .filter((column) => !inner || parts.every(([, { columns }]) => columns.some(same(column))));
  const columns = all.map(({ name, type }) => ({
    name: all.filter((other) => other.name === name).length > 1 ? `${name}_${type}` : name,
    type,
  }));
  const rows = parts.flatMap(([name, table]) => {
    const places = all.map((column) => table.columns.findIndex(same(column)));
    return table.rows.map((row) => [
      ...(sourceColumn ? [name] : []),
      ...places.map((at, index) => (at < 0 ? nullOf(all[index].type) : row[at])),
    ]);
  });
  return {
    columns: sourceColumn ? [{ name: sourceColumn, type: "string" }, ...columns] : columns,
    rows,
  };
}

const operand = (t: Tokens) => (t.sees(/\w*\*/y) ? namePattern(t) : unary(t));

function tablesOf(part: string | Node, scope: Scope, at: number): Named[] {
  if (typeof part !== "string")
    return [[part.kind === "name" ? part.name : `union_arg${at}`, scope.table(part)]];
  const names = scope.tableNames().filter((name) => fits(part, name));
  return names.map((name) => [name, scope.table({ kind: "name", name })]);
}

export function union(t: Tokens) {
  const { kind, withsource, isfuzzy } = t.options("kind", "withsource", "isfuzzy");
  const parts = t.list(() => operand(t));
  return (input: Table | undefined, scope: Scope) => {
    const tables = parts.flatMap((part, at) => {
      try {
        return tablesOf(part, scope, at);
      } catch (error) {
        if (isfuzzy === "true" && /resolve table/.test(String(error))) return [];
        throw error;
      }
    });
    if (input) tables.unshift(["union_arg0", input]);
    if (tables.length === 0) throw semanticError("'union' operator: no table was resolved");
    return united(tables, withsource, kind === "inner");
  };
}

function searched(node: Node, scope: Scope, table: Table): (row: any[]) => boolean {
  if (node.kind === "star") return () => true;
  if (node.kind === "operator" && (node.name === "and" || node.name === "or")) {
    const sides = node.args.map((side) => searched(side, scope, table));
    return (row) => sides[node.name === "and" ? "every" : "some"]((side) => side(row));
  }
  if (node.kind !== "literal") return predicate(node, scope, table);
  const [, before, term, after] = /^(\*?)(.*?)(\*?)$/s.exec(String(node.value).toLowerCase())!;
  const holds =
    TEXT_TESTS[before && after ? "contains" : before ? "hassuffix" : after ? "hasprefix" : "has"];
  return (row) =>
    table.columns.some(({ type }, at) => holds(toText(row[at], type).toLowerCase(), term));
}

export function search(t: Tokens) {
  const parts = t.eat("in") ? t.enclosed(() => operand(t)) : ["*"];
  const node = expression(t);
  return (input: Table | undefined, scope: Scope) => {
    const tables: Named[] = input
      ? [["search_arg0", input]]
      : parts.flatMap((part, at) => tablesOf(part, scope, at));
    const all = united(tables, "$table");
    const matches = searched(node, scope, { columns: all.columns.slice(1), rows: [] });
    return { columns: all.columns, rows: all.rows.filter((row) => matches(row.slice(1))) };
  };
}

function datatable(t: Tokens): Source {
  const columns = schema(t);
  const cells = t.enclosed(() => expression(t), "[", "]");
  if (cells.length % columns.length) throw semanticError("datatable: the last row is incomplete");
  return (scope) => ({
    columns,
    rows: Array.from({ length: cells.length / columns.length }, (_, row) =>
      columns.map(({ type }, at) =>
        cast(bind(cells[row * columns.length + at], scope), type).run([]),
      ),
    ),
  });
}

function print(t: Tokens): Source {
  const items = labelled(t).map(({ label, node }, at) => ({ label: label ?? `print_${at}`, node }));
  return (scope) => {
    const columns = columnsOf(items, scope, { columns: [], rows: [] });
    return { columns, rows: [columns.map(({ run }) => run([]))] };
  };
}

function range(t: Tokens): Source {
  const name = t.name();
  const nodes = ["from", "to", "step"].map((word) => (t.expect(word), expression(t)));
  return (scope) => {
    const { type } = bind(nodes[0], scope);
    const [from, to, step] = nodes.map((node) => scope.value(node));
    const length = Math.max(0, Math.floor(Number(to - from) / Number(step)) + 1);
    if (length > 2_000_000) throw semanticError("'range' operator: too many rows");
    const rows = Array.from({ length }, (_, at) => [from + step * convert(at, "real", type)]);
    return { columns: [{ name, type }], rows };
  };
}

const leading =
  (parse: (t: Tokens) => Step) =>
  (t: Tokens): Source => {
    const step = parse(t);
    return (scope) => step(undefined!, scope);
  };

export const SOURCES = new Map(
  Object.entries({ datatable, print, range, union: leading(union), search: leading(search) }),
);
