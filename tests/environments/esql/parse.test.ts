import { describe, expect, it } from "vitest";
import { parseEsql } from "../../../core/environments/esql/parse.ts";
import { commandsOf, expressionsIn, sourcesOf } from "../../../core/environments/esql/walk.ts";
import { INVALID, VALID } from "./queries.ts";
import type { Pipeline } from "../../../core/environments/esql/tree.ts";

function parsed(text: string) {
  const result = parseEsql(text);
  if (!result.ok) throw new Error(JSON.stringify(result.error));
  return result.query;
}

function errorOf(text: string) {
  const result = parseEsql(text);
  return result.ok ? "" : `${result.error.line}:${result.error.column} ${result.error.message}`;
}

const expressionsOf = (query: Pipeline) => commandsOf(query).flatMap(expressionsIn);
const valueOf = (text: string) => expressionsOf(parsed(`ROW ${text}`))[0];
const commandOf = (text: string) => parsed(`FROM a | ${text}`).commands[0];

describe("the grammar", () => {
  it.each(VALID)("accepts %s", (query) => expect(errorOf(query)).toBe(""));
  it.each(INVALID)("rejects %s", (query) => expect(parseEsql(query).ok).toBe(false));

  it.each([
    ["", "1:1 expected FROM, TS, ROW, SHOW or PROMQL, found the end of the query"],
    ["FROM a\r\n| WHERE b >\r\n| LIMIT 1", '3:1 expected a value, found "|"'],
    ["FROM a\n  | FILTER b", '2:5 expected a processing command, found "FILTER"'],
    ['ROW "😀" == "\\d"', "1:13 this is no escape: double the backslash, or use triple quotes"],
    ['ROW """a\nb"""', "1:5 this string is not closed on its line"],
    ["ROW a.in", "1:7 expected a name, found the keyword IN"],
    ["ROW \u001b", "1:5 expected a value, found U+001B"],
  ])("names the place and cause in %j", (query, error) => expect(errorOf(query)).toBe(error));
});

describe("the tree", () => {
  it("binds OR, AND, NOT and comparison ever tighter", () => {
    const negation = { kind: "not", operand: { operator: "==", left: { name: "b" } } };
    expect(valueOf("a OR NOT b == 1 AND c")).toMatchObject({
      kind: "or",
      operands: [{ name: "a" }, { kind: "and", operands: [negation, { name: "c" }] }],
    });
  });

  it("binds sums, products, signs and casts ever tighter", () => {
    const first = { kind: "sign", operand: { kind: "cast", types: ["long"] } };
    expect(valueOf("a -1 + -b::LONG * 2")).toMatchObject({
      first: { name: "a" },
      steps: [
        { operator: "-", operand: { kind: "integer", text: "1" } },
        { operator: "+", operand: { first, steps: [{ operator: "*" }] } },
      ],
    });
  });

  it.each([
    ['"a\\t\\"b\\\\n"', { value: 'a\t"b\\n' }],
    ['""""a\\n""""', { value: '"a\\n"' }],
    ["-9007199254740993", { kind: "integer", text: "-9007199254740993" }],
    ["5M", { kind: "timespan", amount: "5", unit: "minute" }],
    ["`a.``b` . c", { name: "a.`b.c", parts: ["a.`b", "c"] }],
    ["Count(*)", { name: "count", args: [{ kind: "star" }] }],
  ])("decodes %s", (text, node) => expect(valueOf(text)).toMatchObject(node));

  it("keeps what commands need to name their columns", () => {
    expect(commandOf("STATS MAX( a ) /* top */ WHERE b BY c = d")).toMatchObject({
      aggregates: [{ text: "MAX( a )", where: { name: "b" } }],
      by: [{ target: { name: "c" }, value: { name: "d" } }],
    });
    const renaming = { from: { text: "a" }, to: { text: "b" } };
    expect(commandOf("RENAME a AS b, b = a")).toMatchObject({ renamings: [renaming, renaming] });
    expect(commandOf("KEEP a.*.`b*`")).toMatchObject({ patterns: [{ literals: ["a.", ".b*"] }] });
  });

  it("is walked into subqueries and branches", () => {
    const query = parsed(`FROM "a, b", (TS eu:c::data | EVAL x = f(p)) METADATA _id
      | FORK (WHERE q IN (FROM d, a | SORT r)) (STATS MAX(s) WHERE t BY u)`);
    const names = expressionsOf(query).flatMap((node) => (node.kind === "column" ? node.name : []));
    expect(names).toEqual(["p", "q", "r", "s", "t", "u"]);
    expect(sourcesOf(query)).toEqual(["a", "b", "eu:c::data", "d"]);
  });
});

describe("limits", () => {
  it.each([" OR a", " + a", "::long", ".a", " | LIMIT 1"])("take a long run of %j", (step) => {
    expect(expressionsOf(parsed(`ROW a${step.repeat(20_000)}`)).length).toBeGreaterThan(0);
  });

  it.each([
    ["ROW ", "(", "a", ")"],
    ["ROW ", "a OR b AND c == d + e * f(", "a", ")::long"],
    ["ROW ", "NOT ", "a", ""],
    ["ROW ", "-", "a", ""],
    ["SET a = ", '{"a":', "1", "}", "; ROW 1"],
    ["FROM ", "(FROM ", "a", ")"],
    ["FROM a | ", "FORK (", "LIMIT 1", ")"],
    ["FROM a", " | WHERE a IN (FROM a", "", ")"],
  ])("bound the nesting of %s%s", (start, open, middle, close, end = "") => {
    const nested = (depth: number) =>
      start + open.repeat(depth) + middle + close.repeat(depth) + end;
    expect(() => expressionsOf(parsed(nested(200)))).not.toThrow();
    expect(errorOf(nested(10_000))).toContain("nests over 200 levels");
  });

  it("refuse an overlong query, and stay quick on long tokens that never end", () => {
    expect(errorOf(`ROW "${"a".repeat(1_000_000)}"`)).toContain("over a million characters");
    for (const start of ['ROW "', 'ROW """', "ROW `", "FROM a | KEEP a`", "ROW 1 /*", "PROMQL '"])
      expect(parseEsql(start + "a".repeat(999_000)).ok).toBe(false);
  });
});
