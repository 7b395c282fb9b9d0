import { quote } from "../../base/values.ts";
import { RuleError } from "./rule-error.ts";
import { POSITIONS, TIME_PARTS, type Operator, type Position, type TimePart } from "./tree.ts";

const OPERATORS = new Map<string, Operator>([
  ["lt", "<"],
  ["lte", "<="],
  ["gt", ">"],
  ["gte", ">="],
]);
const REGEX_FLAGS = ["i", "m", "s", "ignorecase", "multiline", "dotall"];
const WIDE_ENCODINGS = ["utf16", "utf16le", "utf16be", "wide"] as const;
const TRANSFORMS = ["windash", "base64", "base64offset", ...WIDE_ENCODINGS] as const;

export type WideEncoding = (typeof WIDE_ENCODINGS)[number];
export type Transform = (typeof TRANSFORMS)[number];

/** The modifiers that may go together, by what they make of a value. `all` and `neq` go with any. */
const FAMILIES = {
  text: [...POSITIONS, ...TRANSFORMS, "cased", "expand"],
  fieldref: ["fieldref", ...POSITIONS, "cased"],
  re: ["re", ...REGEX_FLAGS, ...POSITIONS, "cased"],
  compare: [...OPERATORS.keys(), ...TIME_PARTS],
  cidr: ["cidr"],
  exists: ["exists"],
};
type Family = keyof typeof FAMILIES;

export interface Modifiers {
  family: Family;
  all: boolean;
  negated: boolean;
  cased: boolean;
  expand: boolean;
  position?: Position;
  /** In the order in which they apply. */
  transforms: Transform[];
  regexFlags: string;
  operator?: Operator;
  timePart?: TimePart;
}

export function readModifiers(names: readonly string[], isKeyword: boolean): Modifiers {
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) throw new RuleError(`the modifier ${quote(repeated)} is repeated.`);
  const family = familyOf(names.filter((name) => name !== "all" && name !== "neq"));
  if (isKeyword && family !== "text" && family !== "re") {
    throw new RuleError("these modifiers need a field.");
  }
  atMostOne(names, WIDE_ENCODINGS);
  const flags = names.filter((name) => REGEX_FLAGS.includes(name));
  return {
    family,
    all: names.includes("all"),
    negated: names.includes("neq"),
    cased: names.includes("cased"),
    expand: names.includes("expand"),
    position: atMostOne(names, POSITIONS) ?? (isKeyword ? "contains" : undefined),
    transforms: among(names, TRANSFORMS),
    regexFlags: flags.map((flag) => (flag === "dotall" ? "s" : flag.charAt(0))).join(""),
    operator: OPERATORS.get(atMostOne(names, [...OPERATORS.keys()]) ?? ""),
    timePart: atMostOne(names, TIME_PARTS),
  };
}

function familyOf(names: readonly string[]): Family {
  const unknown = names.find((name) => !Object.values(FAMILIES).flat().includes(name));
  if (unknown !== undefined)
    throw new RuleError(`the modifier ${quote(unknown)} is not supported.`);
  const families = Object.keys(FAMILIES) as Family[];
  const family = families.find((key) => names.every((name) => FAMILIES[key].includes(name)));
  if (family === undefined) throw clash(names);
  if (family === "re" && !names.includes("re")) {
    throw new RuleError("the modifiers i, m and s need `re`.");
  }
  return family;
}

function among<Name extends string>(names: readonly string[], group: readonly Name[]): Name[] {
  return names.flatMap((name) => group.filter((member) => member === name));
}

function atMostOne<Name extends string>(
  names: readonly string[],
  group: readonly Name[],
): Name | undefined {
  const found = among(names, group);
  if (found.length > 1) throw clash(found);
  return found[0];
}

function clash(names: readonly string[]): RuleError {
  return new RuleError(`the modifiers ${names.join(", ")} do not go together.`);
}
