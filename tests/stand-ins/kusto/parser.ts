import { OPERATORS } from "./operators.ts";
import type { Scope } from "./scope.ts";
import { SOURCES } from "./sources.ts";
import type { Tokens } from "./tokens.ts";
import {
  type Column,
  convert,
  fromText,
  parseTimespan,
  type Table,
  type Type,
  typeNamed,
} from "./values.ts";

export type Node =
  | { kind: "literal"; type: Type; value: any }
  | { kind: "name"; name: string }
  | { kind: "star" }
  | { kind: "call"; name: string; args: Node[] }
  | { kind: "operator"; name: string; args: Node[] }
  | { kind: "member"; of: Node; key: Node; args?: Node[] }
  | { kind: "tabular"; run: (scope: Scope) => Table };

export type Parameter = { name: string; type?: Type; fallback?: Node };
export type Lambda = { parameters: Parameter[]; body: Statement[] };
export type Statement =
  | { kind: "let"; name: string; value: Node | Lambda }
  | { kind: "set"; name: string; value: unknown }
  | { kind: "declare"; parameters: Parameter[] }
  | { kind: "restrict"; names: string[] }
  | { kind: "result"; node: Node };

export const literal = (type: Type, value: any): Node => ({ kind: "literal", type, value });
const operator = (name: string, ...args: Node[]): Node => ({ kind: "operator", name, args });

export function statements(t: Tokens): Statement[] {
  const found: Statement[] = [];
  do {
    if (!t.sees(/$|\}/y)) found.push(statement(t));
  } while (t.eat(";"));
  return found;
}

function statement(t: Tokens): Statement {
  if (t.eat("let")) {
    const name = t.name();
    t.expect("=");
    const isLambda = t.eat("view") || t.sees(/\(\s*(\)|(\w+|\[[^\]]*\])\s*:)/y);
    return { kind: "let", name, value: isLambda ? lambda(t) : pipeline(t) };
  }
  if (t.eat("set")) {
    const name = t.name();
    const node = t.eat("=") ? primary(t) : literal("bool", true);
    if (node.kind !== "literal") return t.fail("Expected a literal");
    return { kind: "set", name, value: convert(node.value, node.type, "dynamic") };
  }
  if (t.eat("declare query_parameters")) return { kind: "declare", parameters: parameters(t) };
  if (t.eat("restrict access to")) return { kind: "restrict", names: t.enclosed(() => t.name()) };
  return { kind: "result", node: pipeline(t) };
}

export const type = (t: Tokens) => typeNamed(t.name()) ?? t.fail("Unknown type");

export const schema = (t: Tokens): Column[] =>
  t.enclosed(() => {
    const name = t.name();
    t.expect(":");
    return { name, type: type(t) };
  });

export const parameters = (t: Tokens): Parameter[] =>
  t.enclosed(() => {
    const name = t.name();
    t.expect(":");
    if (t.eat("( * )") || (t.sees(/\(/y) && schema(t))) return { name };
    return { name, type: type(t), fallback: t.eat("=") ? expression(t) : undefined };
  });

export function block(t: Tokens) {
  t.expect("{");
  const body = statements(t);
  t.expect("}");
  return body;
}

const lambda = (t: Tokens): Lambda => ({ parameters: parameters(t), body: block(t) });

export function pipeline(t: Tokens): Node {
  const source = t.attempt(() => SOURCES.get(t.match(/[a-z]+\b/y) ?? ""));
  let node: Node = source ? { kind: "tabular", run: source(t) } : expression(t);
  while (t.eat("|")) {
    const parse = t.attempt(() => OPERATORS.get(t.match(/[a-z][a-z-]*/y) ?? ""));
    const [input, step] = [node, (parse ?? t.fail("Unknown operator"))(t)];
    node = { kind: "tabular", run: (scope) => step(scope.table(input), scope) };
  }
  return node;
}

function chain(pattern: RegExp, operand: (t: Tokens) => Node) {
  return (t: Tokens) => {
    let node = operand(t);
    for (let name; (name = t.match(pattern));) node = operator(name, node, operand(t));
    return node;
  };
}

const sum = chain(/[+-]/y, chain(/[*/%]/y, unary));
const COMPARISON =
  /==|!=|<>|<=|>=|<|>|=~|!~|matches regex\b|!?(has(prefix|suffix)?|contains|startswith|endswith)(_cs)?\b/y;

function comparison(t: Tokens): Node {
  const left = sum(t);
  const membership = t.match(/!?in\b~?|has_any\b|has_all\b/y);
  if (membership) return operator(membership, left, ...t.enclosed(() => pipeline(t)));
  const range = t.match(/!?between\b/y);
  if (range) {
    const [, from, , to] = [t.expect("("), sum(t), t.expect(".."), sum(t), t.expect(")")];
    return operator(range, left, from, to);
  }
  const name = t.match(COMPARISON);
  return name ? operator(name, left, sum(t)) : left;
}

export const expression = chain(/or\b/y, chain(/and\b/y, comparison));

export function unary(t: Tokens): Node {
  if (t.eat("-")) return operator("*", unary(t), literal("long", -1n));
  let node = primary(t);
  for (;;) {
    if (t.match(/\.(?!\.)/y)) {
      const key = literal("string", t.name());
      const args = t.sees(/\(/y) ? t.enclosed(() => pipeline(t)) : undefined;
      node = { kind: "member", of: node, key, args };
    } else if (t.eat("[")) {
      node = { kind: "member", of: node, key: expression(t) };
      t.expect("]");
    } else return node;
  }
}

function primary(t: Tokens): Node {
  const text = t.string();
  if (text !== undefined) return literal("string", text);
  const number = t.match(/0x[\da-f]+|\d+(\.\d+)?(e[+-]?\d+)?[a-z]*/iy);
  if (number) {
    if (/^(\d+|0x.*)$/.test(number)) return literal("long", fromText(number, "long"));
    if (/\d$/.test(number)) return literal("real", Number(number));
    return literal("timespan", parseTimespan(number) ?? t.fail("Unknown unit"));
  }
  const truth = t.match(/(true|false)\b/iy);
  if (truth) return literal("bool", fromText(truth, "bool"));
  if (t.eat("*")) return { kind: "star" };
  if (t.eat("(")) return [pipeline(t), t.expect(")")][0]!;
  const name = t.name();
  if (!t.sees(/\(/y)) return { kind: "name", name };
  const typed = typeNamed(name);
  if (typed) return typedLiteral(t, typed);
  return { kind: "call", name, args: t.enclosed(() => pipeline(t)) };
}

function typedLiteral(t: Tokens, of: Type): Node {
  t.expect("(");
  const value = t.eat("null")
    ? null
    : of === "dynamic"
      ? dynamicValue(t)
      : (fromText(t.string() ?? t.match(/[^)]*/y)!.trim(), of) ?? t.fail(`Invalid ${of}`));
  t.expect(")");
  return literal(of, value);
}

function dynamicValue(t: Tokens): unknown {
  if (t.eat("null")) return null;
  if (t.sees(/\[/y)) return t.enclosed(() => dynamicValue(t), "[", "]");
  const entry = () => [t.string(), (t.expect(":"), dynamicValue(t))];
  if (t.sees(/\{/y)) return Object.fromEntries(t.enclosed(entry, "{", "}"));
  if (t.eat("-")) return -(dynamicValue(t) as number);
  const node = primary(t);
  if (node.kind !== "literal") return t.fail("Expected a literal");
  return convert(node.value, node.type, "dynamic");
}

export type Labelled = { label?: string; node: Node };
export const labelled = (t: Tokens): Labelled[] =>
  t.list(() => ({ label: t.label(), node: expression(t) }));

/** A name in which `*` stands for anything. */
export function namePattern(t: Tokens): string {
  return t.match(/[\w*]+/y) ?? t.name();
}

export const fits = (pattern: string, name: string) =>
  new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`).test(name);
