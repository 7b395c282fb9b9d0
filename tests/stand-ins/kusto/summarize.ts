import { semanticError } from "./errors.ts";
import { columnsOf, type Step, uniquelyNamed } from "./operators.ts";
import { type Labelled, labelled, type Node } from "./parser.ts";
import { bind, cast, predicate, type Scalar } from "./scalars.ts";
import type { Scope } from "./scope.ts";
import type { Tokens } from "./tokens.ts";
import {
  type Column,
  compare,
  isInteger,
  keyOf,
  nullOf,
  type Row,
  type Table,
  type Type,
} from "./values.ts";

type Aggregate = {
  type: (of: Type) => Type;
  fold: (values: any[], of: Type, limit?: number) => any;
  prefix?: string;
};
const distinct = (values: any[]) => [
  ...new Map(values.map((value) => [keyOf([value]), value])).values(),
];
const total = (values: any[], of: Type) =>
  typeof values[0] === "bigint" || isInteger(of)
    ? BigInt.asIntN(
        64,
        values.reduce((a, b) => a + b, 0n),
      )
    : values.reduce((a, b) => a + b, 0);
const same = (type: Type) => type;
const distinctCount: Aggregate = {
  type: () => "long",
  fold: (values) => BigInt(distinct(values).length),
};

/** Each also has a form that ends in `if`. Nulls are left out before a fold. */
const AGGREGATES: Record<string, Aggregate> = {
  count: { type: () => "long", fold: (values) => BigInt(values.length) },
  dcount: distinctCount,
  count_distinct: distinctCount,
  min: { type: same, fold: (values) => values.sort(compare)[0] },
  max: { type: same, fold: (values) => values.sort(compare).at(-1) },
  sum: { type: (of) => (of === "int" ? "long" : of), fold: total },
  avg: { type: () => "real", fold: (values, of) => Number(total(values, of)) / values.length },
  take_any: { type: same, fold: (values) => values[0] },
  binary_all_xor: { type: () => "long", fold: (values) => values.reduce((a, b) => a ^ b, 0n) },
  make_list: {
    type: () => "dynamic",
    prefix: "list",
    fold: (values, _, limit) => values.flat().slice(0, limit),
  },
  make_set: {
    type: () => "dynamic",
    prefix: "set",
    fold: (values, _, limit) => distinct(values.flat()).slice(0, limit),
  },
};

type Folded = Column & { fold: (rows: Row[]) => any };
type Call = Extract<Node, { kind: "call" }>;
const plainName = (name: string) => name.replace(/_?if$/, "");
const isAggregate = (node: Node): node is Call =>
  node.kind === "call" && Object.hasOwn(AGGREGATES, plainName(node.name));

function folded(call: Call, scope: Scope, input: Table): Folded {
  const { type, fold, prefix = call.name } = AGGREGATES[plainName(call.name)];
  const args = [...call.args];
  const condition = call.name.endsWith("if")
    ? args.splice(call.name === "countif" ? 0 : 1, 1)[0]
    : undefined;
  const keeps = condition ? predicate(condition, scope, input) : () => true;
  const given: Scalar = args[0] ? bind(args[0], scope, input) : { type: "bool", run: () => true };
  const of = type(given.type) === "dynamic" ? cast(given, "dynamic") : given;
  const limit = args[1] && Number(scope.value(args[1]));
  return {
    name: `${prefix}_${args[0]?.kind === "name" ? args[0].name : ""}`,
    type: type(of.type),
    fold: (rows) =>
      fold(
        rows
          .filter(keeps)
          .map(of.run)
          .filter((value) => value !== null),
        of.type,
        limit,
      ) ?? nullOf(type(of.type)),
  };
}

function extremes({ name, args }: Call, scope: Scope, input: Table, keys: string[]): Folded[] {
  const by = bind(args[0], scope, input).run;
  const sign = name === "arg_max" ? -1 : 1;
  const others = input.columns.filter(
    ({ name }) => !keys.includes(name) && name !== (args[0] as any).name,
  );
  const nodes = args.flatMap((node): Node[] =>
    node.kind === "star" ? others.map(({ name }) => ({ kind: "name", name })) : [node],
  );
  return columnsOf(
    nodes.map((node) => ({ node })),
    scope,
    input,
  ).map(({ name, type, run }) => ({
    name,
    type,
    fold(rows) {
      const best =
        rows.filter((row) => by(row) !== null).sort((a, b) => sign * compare(by(a), by(b)))[0] ??
        rows[0];
      return best ? run(best) : nullOf(type);
    },
  }));
}

/** An expression over aggregates, such as `max(Time) - min(Time)`. */
function combined(node: Node, scope: Scope, input: Table): Folded {
  if (isAggregate(node)) return folded(node, scope, input);
  const parts: Folded[] = [];
  const replaced = (part: Node): Node => {
    if (!isAggregate(part))
      return "args" in part && part.args ? { ...part, args: part.args.map(replaced) } : part;
    const name = `$${parts.length}`;
    parts.push({ ...folded(part, scope, input), name });
    return { kind: "name", name };
  };
  const { type, run } = bind(replaced(node), scope, { columns: parts, rows: [] });
  if (parts.length === 0) throw semanticError("'summarize' operator: an aggregate was expected");
  return { name: "Column1", type, fold: (rows) => run(parts.map(({ fold }) => fold(rows))) };
}

export function grouped(aggregates: Labelled[], by: Labelled[]): Step {
  return (input, scope) => {
    const keys = columnsOf(by, scope, input);
    if (keys.some(({ type }) => type === "dynamic"))
      throw semanticError(
        "Summarize group key is of a 'dynamic' type. Please use an explicit cast",
      );
    const folds = aggregates.flatMap(({ label, node }) => {
      const isExtreme = node.kind === "call" && /^arg_(max|min)$/.test(node.name);
      const [first, ...rest] = isExtreme
        ? extremes(
            node,
            scope,
            input,
            keys.map(({ name }) => name),
          )
        : [combined(node, scope, input)];
      return [{ ...first, name: label ?? first.name }, ...rest];
    });
    const groups = new Map<string, Row[]>(keys.length ? [] : [["[]", []]]);
    for (const row of input.rows) {
      const key = keyOf(keys.map(({ run }) => run(row)));
      (groups.get(key) ?? groups.set(key, []).get(key)!).push(row);
    }
    return {
      columns: uniquelyNamed([...keys, ...folds]),
      rows: [...groups.values()].map((rows) => [
        ...keys.map(({ run }) => run(rows[0])),
        ...folds.map(({ fold }) => fold(rows)),
      ]),
    };
  };
}

export function summarize(t: Tokens): Step {
  t.options();
  const aggregates = t.sees(/by\b/y) ? [] : labelled(t);
  return grouped(aggregates, t.eat("by") ? labelled(t) : []);
}
