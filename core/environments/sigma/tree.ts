// A Sigma rule once it is read: every modifier applied, every name in the condition resolved.

export interface SigmaRule {
  title?: string;
  /** Its `name`, or else its `id`. */
  name?: string;
  /** Of a correlation, what its rules have in common. */
  logsource: LogSource;
  /** With its filters. Of a correlation, what any of its rules matches. */
  condition: Expression;
  correlation?: Correlation;
}

export const CORRELATION_TYPES = [
  "event_count",
  "value_count",
  "value_sum",
  "value_avg",
  "temporal",
  "temporal_ordered",
] as const;

export interface Correlation {
  type: (typeof CORRELATION_TYPES)[number];
  rules: SigmaRule[];
  groupBy: string[];
  seconds: number;
  /** Those whose values are counted, added up or averaged. */
  fields: string[];
  /** All must hold. For a temporal type, they bound the number of rules that match. */
  bounds: Bound[];
  /** The field that an alias stands for in each of the rules, in their order. */
  aliases: ReadonlyMap<string, (string | undefined)[]>;
  /** Whether the rules also raise alerts of their own. */
  generate: boolean;
}

export interface Bound {
  operator: Operator | "<>";
  number: string;
}

export const LOG_SOURCE_KEYS = ["category", "product", "service"] as const;
export type LogSource = Partial<Record<(typeof LOG_SOURCE_KEYS)[number], string>>;

export type Expression =
  | { kind: "and" | "or"; operands: Expression[] }
  | { kind: "not"; operand: Expression }
  | { kind: "search"; name: string; operand: Expression }
  | Match;

/** True if any value of the field passes any of the tests. */
export interface Match {
  kind: "match";
  /** Nothing for keywords, which search every field. */
  field?: string;
  /** As the rule has them. Their effect is already in the tests and the tree around them. */
  modifiers: string[];
  /** As the rule has them. */
  values: (string | null)[];
  tests: Test[];
}

export type Test =
  | { kind: "present"; expected: boolean }
  | { kind: "pattern"; pattern: Pattern; cased: boolean }
  | { kind: "regex"; source: string; flags: string }
  /** Equality with a field that is stored as a number. */
  | { kind: "number"; number: string }
  | { kind: "compare"; operator: Operator; number: string; timePart?: TimePart }
  | ({ kind: "network" } & Network)
  | { kind: "field"; field: string; position?: Position; cased: boolean };

/** Covers the whole of a value. `any` is `*`, `one` is `?`, and `dash` is any that starts a flag. */
export type Pattern = Piece[];
export type Piece = { kind: "text"; text: string } | { kind: "any" | "one" | "dash" };

export interface Network {
  version: 4 | 6;
  first: bigint;
  last: bigint;
}

export type Operator = "=" | "<" | "<=" | ">" | ">=";

export const POSITIONS = ["contains", "startswith", "endswith"] as const;
export type Position = (typeof POSITIONS)[number];

export const TIME_PARTS = ["minute", "hour", "day", "week", "month", "year"] as const;
export type TimePart = (typeof TIME_PARTS)[number];

export function joined(kind: "and" | "or", operands: Expression[]): Expression {
  const [first, second] = operands;
  return first && !second ? first : { kind, operands };
}
