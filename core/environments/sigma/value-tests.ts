import { quote } from "../../base/system/text.ts";
import { BareNumber } from "./document.ts";
import type { Modifiers } from "./modifiers.ts";
import { readNetwork } from "./network.ts";
import { placed, readPatterns, type Placeholders } from "./pattern.ts";
import { toRe2 } from "./regex.ts";
import { RuleError } from "./rule-error.ts";
import { transformed } from "./transforms.ts";
import type { Test } from "./tree.ts";

export type Value = string | BareNumber | null;

/** The tests, of which any may pass, that one value of a rule stands for. */
export function testsOf(value: Value, modifiers: Modifiers, placeholders: Placeholders): Test[] {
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

function requireNumber(text: string): string {
  const number = readNumber(text);
  if (number === undefined) throw new RuleError(`${quote(text)} is not a number.`);
  return number;
}

function readBoolean(text: string): boolean {
  if (/^(true|yes)$/i.test(text)) return true;
  if (/^(false|no)$/i.test(text)) return false;
  throw new RuleError(`${quote(text)} is not true or false.`);
}
