import { isIP } from "node:net";
import { quote } from "../../base/values.ts";
import { BareNumber, isYamlMap } from "./document.ts";
import { readModifiers, type Modifiers } from "./modifiers.ts";
import { placed, readPatterns, transformed, type Placeholders } from "./pattern.ts";
import { allowance, RuleError, within } from "./rule-error.ts";
import { joined, type Expression, type Match, type Network, type Test } from "./tree.ts";
import { toRe2 } from "./regex.ts";

const MAX_TESTS = 20_000;

/** Reads the searches of one rule, which share one limit on their size. */
export function searchReader(placeholders: Placeholders = {}): (search: unknown) => Expression {
  const spend = allowance(MAX_TESTS, `the rule has over ${MAX_TESTS} values in all.`);

  function readField(key: string, given: unknown): Expression {
    const [name, ...names] = key.split("|");
    const field = name === "" ? undefined : name;
    const modifiers = readModifiers(names, field === undefined);
    function matchOf(values: Value[]): Match {
      const tests = values.flatMap((value) => {
        const made = testsOf(value, modifiers, placeholders);
        spend(made.length);
        return made;
      });
      const typed = values.map((value) => (value instanceof BareNumber ? value.typed : value));
      return { kind: "match", field, modifiers: names, values: typed, tests };
    }
    const values = listOf(given).map(readValue);
    if (field === undefined && values.includes(null)) throw new RuleError("is empty, or has null.");
    const groups = modifiers.all ? values.map((value) => [value]) : [values];
    const operand = joined("and", groups.map(matchOf));
    return modifiers.negated ? { kind: "not", operand } : operand;
  }

  return (search) => {
    const items = listOf(search);
    const alternatives = items.filter(isYamlMap).map((map) => {
      if (map.size === 0) throw new RuleError("is an empty map.");
      const fields = [...map].map(([key, given]) => {
        const name = typeof key === "string" ? key : "";
        return within(name, () => readField(name, given));
      });
      return joined("and", fields);
    });
    const keywords = items.filter((item) => !isYamlMap(item));
    if (keywords.length > 0) alternatives.push(readField("", keywords));
    return joined("or", alternatives);
  };
}

function listOf(given: unknown): unknown[] {
  const items: unknown[] = Array.isArray(given) ? given : [given];
  if (items.length === 0) throw new RuleError("is an empty list.");
  return items;
}

function readValue(value: unknown): Value {
  if (value === null || typeof value === "string" || value instanceof BareNumber) return value;
  throw new RuleError("a value must be text, a number or null. Write a nested field as `a.b`.");
}

type Value = string | BareNumber | null;

/** The tests, of which any may pass, that one value of a rule stands for. */
function testsOf(value: Value, modifiers: Modifiers, placeholders: Placeholders): Test[] {
  const { family, position, cased, operator = "=", timePart } = modifiers;
  const isPlain = family === "text" && !position && modifiers.transforms.length === 0;
  if (value === null) {
    if (isPlain) return [{ kind: "present", expected: false }];
    throw new RuleError("has no value, and null does not go with these modifiers.");
  }
  const text = value instanceof BareNumber ? value.typed : value;
  switch (family) {
    case "exists":
      return [{ kind: "present", expected: readBoolean(text) }];
    case "cidr":
      return [{ kind: "network", ...readNetwork(text) }];
    case "compare":
      return [{ kind: "compare", operator, timePart, number: requireNumber(text) }];
    case "fieldref":
      if (/[*?]/.test(text)) throw new RuleError("a field reference cannot have wildcards.");
      return [{ kind: "field", field: text, position, cased }];
    case "re":
      return [{ kind: "regex", source: toRe2(text, position), flags: modifiers.regexFlags }];
    case "text": {
      const patterns = readPatterns(text, modifiers.expand ? placeholders : undefined)
        .flatMap((pattern) => transformed(pattern, modifiers.transforms))
        .map((pattern): Test => ({ kind: "pattern", pattern: placed(pattern, position), cased }));
      return isPlain && value instanceof BareNumber ? [...patterns, ...asNumber(text)] : patterns;
    }
  }
}

/** `0x10` is also 16, however that is stored. `007` is also 7, but never the text "7". */
function asNumber(text: string): Test[] {
  const number = readNumber(text);
  if (number === undefined || number === text) return [];
  const isHex = text.startsWith("0x");
  return [isHex ? { kind: "compare", operator: "=", number } : { kind: "number", number }];
}

/** In decimal digits of our own making, which are safe in SQL. */
function readNumber(text: string): string | undefined {
  if (/^([+-]?\d{1,38}|0x[\da-f]{1,30})$/i.test(text)) return BigInt(text).toString();
  const isDecimal = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text);
  return isDecimal && Number.isFinite(Number(text)) ? String(Number(text)) : undefined;
}

export function requireNumber(text: string): string {
  const number = readNumber(text);
  if (number === undefined) throw new RuleError(`${quote(text)} is not a number.`);
  return number;
}

function readBoolean(text: string): boolean {
  if (/^(true|yes)$/i.test(text)) return true;
  if (/^(false|no)$/i.test(text)) return false;
  throw new RuleError(`${quote(text)} is not true or false.`);
}

/** An address with no prefix length is a network of one. */
function readNetwork(text: string): Network {
  const [, address = "", prefix] = /^([\da-f.:]+)(?:\/(\d{1,3}))?$/i.exec(text.trim()) ?? [];
  const version = isIP(address);
  const width = version === 4 ? 32 : 128;
  const hostBits = width - Number(prefix ?? width);
  if ((version !== 4 && version !== 6) || hostBits < 0) {
    throw new RuleError(`${quote(text)} is not a CIDR range, such as 10.0.0.0/8 or fe80::/10.`);
  }
  const bits = version === 4 ? numberOf(address.split(".").map(Number), 8n) : ipv6Number(address);
  const hosts = (1n << BigInt(hostBits)) - 1n;
  return { version, first: bits & ~hosts, last: bits | hosts };
}

function ipv6Number(address: string): bigint {
  // A URL rewrites a dotted ending in hexadecimal.
  const [head = [], tail = []] = new URL(`http://[${address}]`).hostname
    .slice(1, -1)
    .split("::")
    .map((half) => (half.match(/[^:]+/g) ?? []).map((group) => parseInt(group, 16)));
  const zeros = Array<number>(8 - head.length - tail.length).fill(0);
  return numberOf([...head, ...zeros, ...tail], 16n);
}

function numberOf(groups: number[], width: bigint): bigint {
  return groups.reduce((number, group) => (number << width) | BigInt(group), 0n);
}
