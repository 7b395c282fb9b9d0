// Tabular operators. Each reads its own syntax and returns a step. To add one, add a row to OPERATORS.
import { join } from "./join.ts";
import {
  expression,
  fits,
  type Labelled,
  labelled,
  namePattern,
  type Node,
  type as typeName,
} from "./parser.ts";
import { bind, predicate, type Scalar } from "./scalars.ts";
import type { Scope } from "./scope.ts";
import { search, union } from "./sources.ts";
import { grouped, summarize } from "./summarize.ts";
import type { Tokens } from "./tokens.ts";
import { clrName, type Column, compare, convert, indexOf, type Table, tableOf } from "./values.ts";

export type Step = (input: Table, scope: Scope) => Table;

function defaultName(node: Node): string | undefined {
  if (node.kind === "name") return node.name;
  if (node.kind === "member" && node.key.kind === "literal")
    return `${defaultName(node.of)}_${node.key.value}`;
  return node.kind === "call" && /^(bin|floor|to(?!lower|upper|scalar)\w+)$/.test(node.name)
    ? defaultName(node.args[0])
    : undefined;
}

export function columnsOf(items: Labelled[], scope: Scope, input: Table): (Column & Scalar)[] {
  let unnamed = 0;
  return items.map(({ label, node }) => ({
    ...bind(node, scope, input),
    name: label ?? defaultName(node) ?? `Column${++unnamed}`,
  }));
}

export function uniquelyNamed(columns: Column[]): Column[] {
  const taken = new Set<string>();
  return columns.map(({ name, type }) => {
    let unique = name;
    for (let suffix = 1; taken.has(unique); suffix++) unique = name + suffix;
    taken.add(unique);
    return { name: unique, type };
  });
}

function where(t: Tokens): Step {
  const node = expression(t);
  return (input, scope) => ({
    columns: input.columns,
    rows: input.rows.filter(predicate(node, scope, input)),
  });
}

function project(t: Tokens): Step {
  const items = labelled(t);
  return (input, scope) => {
    const columns = columnsOf(items, scope, input);
    return {
      columns: uniquelyNamed(columns),
      rows: input.rows.map((row) => columns.map(({ run }) => run(row))),
    };
  };
}

function extend(t: Tokens): Step {
  const items = labelled(t);
  return (input, scope) =>
    items.reduce((table, item) => {
      const [{ name, type, run }] = columnsOf([item], scope, table);
      const found = table.columns.findIndex((column) => column.name === name);
      const at = found < 0 ? table.columns.length : found;
      return {
        columns: table.columns.toSpliced(at, 1, { name, type }),
        rows: table.rows.map((row) => row.toSpliced(at, 1, run(row))),
      };
    }, input);
}

const picking =
  (choose: (matched: number[], others: number[]) => number[]) =>
  (t: Tokens): Step => {
    const patterns = t.list(() => namePattern(t));
    return (input) => {
      const all = [...input.columns.keys()];
      const matched = patterns.flatMap((pattern) =>
        pattern.includes("*")
          ? all.filter((at) => fits(pattern, input.columns[at].name))
          : [indexOf(input, pattern)],
      );
      const kept = choose(
        [...new Set(matched)],
        all.filter((at) => !matched.includes(at)),
      );
      return {
        columns: kept.map((at) => input.columns[at]),
        rows: input.rows.map((row) => kept.map((at) => row[at])),
      };
    };
  };

function rename(t: Tokens): Step {
  const pairs = t.list(() => [t.label() ?? t.fail("Expected a new name"), t.name()]);
  return (input) => {
    const names = new Map(pairs.map(([fresh, old]) => [indexOf(input, old), fresh]));
    return {
      columns: input.columns.map(({ name, type }, at) => ({ name: names.get(at) ?? name, type })),
      rows: input.rows,
    };
  };
}

function take(t: Tokens): Step {
  const count = expression(t);
  return ({ columns, rows }, scope) => ({
    columns,
    rows: rows.slice(0, Number(scope.value(count))),
  });
}

function order(t: Tokens): Step {
  t.expect("by");
  const keys = t.list(() => {
    const node = expression(t);
    const sign = t.match(/(asc|desc)\b/y) === "asc" ? 1 : -1;
    return { node, sign, nullSign: t.eat("nulls first") ? 1 : t.eat("nulls last") ? -1 : sign };
  });
  return (input, scope) => {
    const bound = keys.map((key) => ({ ...key, run: bind(key.node, scope, input).run }));
    const rows = input.rows.toSorted((first, second) => {
      for (const { run, sign, nullSign } of bound) {
        const [a, b] = [run(first), run(second)];
        const order = nullSign * compare(a !== null, b !== null) || sign * compare(a, b);
        if (order) return order;
      }
      return 0;
    });
    return { columns: input.columns, rows };
  };
}

function top(t: Tokens): Step {
  const [first, sorted] = [take(t), order(t)];
  return (input, scope) => first(sorted(input, scope), scope);
}

function distinct(t: Tokens): Step {
  if (!t.eat("*")) return grouped([], labelled(t));
  return (input, scope) =>
    grouped(
      [],
      input.columns.map(({ name }) => ({ node: { kind: "name", name } })),
    )(input, scope);
}

function mvExpand(t: Tokens): Step {
  const widened = extend(t);
  const type = t.eat("to typeof (") ? [typeName(t), t.expect(")")][0]! : "dynamic";
  return (input, scope) => {
    const { columns, rows } = widened(input, scope);
    const at = columns.findIndex((column, index) => column !== input.columns[index]);
    const items = (value: any) =>
      Array.isArray(value)
        ? value
        : value && typeof value === "object"
          ? Object.entries(value).map((entry) => Object.fromEntries([entry]))
          : [value];
    return {
      columns: columns.with(at, { name: columns[at].name, type }),
      rows: rows.flatMap((row) =>
        items(row[at]).map((item) => row.with(at, convert(item, "dynamic", type))),
      ),
    };
  };
}

const getschema: Step = ({ columns }) =>
  tableOf(
    "ColumnName:string, ColumnOrdinal:int, DataType:string, ColumnType:string",
    columns.map(({ name, type }, at) => [name, BigInt(at), clrName(type), type]),
  );

export const OPERATORS = new Map<string, (t: Tokens) => Step>(
  Object.entries({
    where,
    filter: where,
    project,
    "project-away": picking((_, others) => others),
    "project-keep": picking((matched) => matched.toSorted(compare)),
    "project-reorder": picking((matched, others) => [...matched, ...others]),
    "project-rename": rename,
    extend,
    take,
    limit: take,
    order,
    sort: order,
    top,
    distinct,
    "mv-expand": mvExpand,
    count:
      (): Step =>
      ({ rows }) =>
        tableOf("Count:long", [[BigInt(rows.length)]]),
    getschema: () => getschema,
    // These modules import this one, so they are looked up late.
    summarize: (t: Tokens) => summarize(t),
    join: (t: Tokens) => join(t),
    lookup: (t: Tokens) => join(t, true),
    union: (t: Tokens) => union(t),
    search: (t: Tokens) => search(t),
  }),
);
