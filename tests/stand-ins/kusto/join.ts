import { semanticError } from "./errors.ts";
import { type Step, uniquelyNamed } from "./operators.ts";
import { unary } from "./parser.ts";
import type { Tokens } from "./tokens.ts";
import { indexOf, keyOf, nullOf, type Row, type Table } from "./values.ts";

const KINDS = /^(inner(unique)?|(left|right|full)outer|(left|right)(semi|anti(semi)?)|anti)$/;

function keyPairs(t: Tokens) {
  const pairs: Record<string, string>[] = [];
  do {
    const side = t.match(/\$(left|right)\./y);
    const name = t.name();
    if (side) t.expect(side === "$left." ? "== $right." : "== $left.");
    const other = side ? t.name() : name;
    pairs.push(side === "$right." ? { left: other, right: name } : { left: name, right: other });
  } while (t.eat(",") || t.eat("and"));
  return pairs;
}

export function join(t: Tokens, isLookup = false): Step {
  const { kind = isLookup ? "leftouter" : "innerunique" } = t.options("kind");
  if (!KINDS.test(kind)) t.fail("Unknown kind of join");
  const other = unary(t);
  t.expect("on");
  const pairs = keyPairs(t);
  return (left, scope) => {
    const right = scope.table(other);
    const leftAt = pairs.map((pair) => indexOf(left, pair.left));
    const rightAt = pairs.map((pair) => indexOf(right, pair.right));
    if (leftAt.some((at) => left.columns[at].type === "dynamic"))
      throw semanticError("A join key is of a 'dynamic' type. Please use an explicit cast");
    const [lefts, rights] = [byKey(left, leftAt), byKey(right, rightAt)];
    if (/semi|anti/.test(kind)) {
      const [kept, own, others] = kind.startsWith("right")
        ? [right, rights, lefts]
        : [left, lefts, rights];
      const rows = [...own].flatMap(([key, rows]) =>
        others.has(key) === kind.includes("anti") ? [] : rows,
      );
      return { columns: kept.columns, rows };
    }
    const blank = ({ columns }: Table) => [columns.map(({ type }) => nullOf(type))];
    const shown = (_: unknown, at: number) => !(isLookup && rightAt.includes(at));
    const rows = [...new Set([...lefts.keys(), ...rights.keys()])].flatMap((key) => {
      const as = lefts.get(key) ?? (/right|full/.test(kind) ? blank(left) : []);
      const bs = rights.get(key) ?? (/left|full/.test(kind) ? blank(right) : []);
      return (kind === "innerunique" ? as.slice(0, 1) : as).flatMap((a) =>
        bs.map((b) => [...a, ...b.filter(shown)]),
      );
    });
    return { columns: uniquelyNamed([...left.columns, ...right.columns.filter(shown)]), rows };
  };
}

function byKey({ rows }: Table, positions: number[]) {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const key = keyOf(positions.map((at) => row[at]));
    (groups.get(key) ?? groups.set(key, []).get(key)!).push(row);
  }
  return groups;
}
