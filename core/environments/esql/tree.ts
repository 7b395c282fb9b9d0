/**
 * The tree of an ES|QL query. Keywords, function names and type names are in lower case. Strings and
 * names are unquoted. Runs of operators are flat, so only nesting, which is bounded, adds depth.
 */
export interface Query extends Pipeline {
  settings: Setting[];
}

export interface Pipeline {
  source: SourceCommand;
  commands: ProcessingCommand[];
}

export interface Setting {
  name: string;
  value: Constant | Options;
}

export type Command = SourceCommand | ProcessingCommand;

export type SourceCommand =
  | { kind: "from" | "ts"; sources: (IndexPattern | Subquery)[]; metadata: string[] }
  | { kind: "row"; fields: Field[] }
  | { kind: "show" }
  | { kind: "promql"; parameters: PromqlParameter[]; target?: string; text: string };

export type ProcessingCommand =
  | { kind: "where"; condition: Expression }
  | { kind: "eval"; fields: Field[] }
  | { kind: "stats" | "inline_stats"; aggregates: Aggregate[]; by: Field[] }
  | { kind: "keep" | "drop"; patterns: NamePattern[] }
  | { kind: "rename"; renamings: Renaming[] }
  | { kind: "sort"; keys: SortKey[] }
  | { kind: "limit"; count: Constant; by: Expression[] }
  | { kind: "sample"; probability: Constant }
  | { kind: "dissect"; input: Expression; pattern: string; settings: Setting[] }
  | { kind: "grok"; input: Expression; patterns: string[] }
  | { kind: "enrich"; policy: string; on?: NamePattern; fields: Renaming[] }
  | FillNull
  | { kind: "mv_expand"; column: Column }
  | { kind: "lookup_join"; index: IndexPattern; on: Expression[] }
  | { kind: "fork"; branches: ProcessingCommand[][] }
  | { kind: "dedup" | "metrics_info" | "ts_info" | "ts_collapse" }
  | ChangePoint
  | DenseVector
  | Extraction
  | Fuse
  | { kind: "completion"; target?: Column; prompt: Expression; options?: Options }
  | { kind: "rerank"; target?: Column; query: Constant; on: Field[]; options?: Options }
  | { kind: "highlight"; prefix?: string; query: Expression; on: Column[]; options?: Options }
  | { kind: "mmr"; vector?: Expression; on: Column; limit: NumberLiteral; options?: Options };

export interface ChangePoint {
  kind: "change_point";
  value: Column;
  on?: Column;
  as?: { type: Column; pValue: Column };
  by: Expression[];
}

export interface FillNull {
  kind: "fillnull";
  /** Missing for `DEFAULT`, which goes by each column's type. */
  value?: Constant;
  patterns: NamePattern[];
}

export interface DenseVector {
  kind: "dense_vector";
  /** Only with one input. */
  target?: Column;
  suffix?: string;
  on: Column[];
  options?: Options;
}

/** Splits one value into columns whose names begin with `prefix`. */
export interface Extraction {
  kind: "uri_parts" | "registered_domain" | "user_agent" | "ip_location";
  prefix: Column;
  input: Expression;
  options?: Options;
}

export interface Fuse {
  kind: "fuse";
  method?: string;
  score?: Column;
  group?: Column;
  keys?: Column[];
  options?: Options;
}

/** `cluster:index::selector`. Quotes may hold several, between commas: then `index` is all of it. */
export interface IndexPattern {
  kind: "index";
  cluster?: string;
  index: string;
  selector?: string;
}

export interface Subquery extends Pipeline {
  kind: "subquery";
}

export interface PromqlParameter {
  name: string;
  values: string[];
}

export interface Field {
  target?: Column;
  value: Expression;
  /** The value as typed, which names the column if there is no target. */
  text: string;
}

export interface Aggregate extends Field {
  where?: Expression;
}

export interface SortKey {
  value: Expression;
  order?: "asc" | "desc";
  nulls?: "first" | "last";
}

export interface NamePattern {
  text: string;
  /** What stands between the wildcards. A star in backticks is no wildcard. */
  literals: string[];
}

export interface Renaming {
  from: NamePattern;
  to: NamePattern;
}

export type Expression =
  | Constant
  | Column
  | Options
  | { kind: "and" | "or"; operands: Expression[] }
  | { kind: "not"; operand: Expression }
  | { kind: "comparison"; operator: Comparator; left: Expression; right: Expression }
  | { kind: "arithmetic"; first: Expression; steps: ArithmeticStep[] }
  | { kind: "sign"; operator: "+" | "-"; operand: Expression }
  | { kind: "in"; negated: boolean; operand: Expression; list: Expression[] }
  | { kind: "in_subquery"; negated: boolean; operands: Expression[]; subquery: Subquery }
  | { kind: "like" | "rlike"; negated: boolean; operand: Expression; patterns: Expression[] }
  | { kind: "is_null"; negated: boolean; operand: Expression }
  | { kind: "match"; operand: Expression; query: Constant }
  | { kind: "cast"; operand: Expression; types: string[] }
  | { kind: "call"; name: string; args: Expression[] }
  | { kind: "star" };

export type Comparator = "==" | "!=" | "<" | "<=" | ">" | ">=";

/** The steps of one node share a precedence, and apply from left to right. */
export interface ArithmeticStep {
  operator: "+" | "-" | "*" | "/" | "%";
  operand: Expression;
}

export interface Column {
  kind: "column";
  /** The parts, joined by dots. */
  name: string;
  parts: (string | Parameter)[];
}

/** A map in braces. */
export interface Options {
  kind: "map";
  entries: Setting[];
}

export type Constant =
  | Scalar
  | Parameter
  | { kind: "null" }
  | { kind: "timespan"; amount: string; unit: TimeUnit }
  | { kind: "array"; items: Scalar[] };

export type Scalar =
  NumberLiteral | { kind: "string"; value: string } | { kind: "boolean"; value: boolean };

/** Kept as text, since a long has more digits than a JavaScript number. */
export interface NumberLiteral {
  kind: "integer" | "decimal";
  text: string;
}

/** `?`, `?1` or `?name`. With two question marks it stands for a name, not a value. */
export interface Parameter {
  kind: "parameter";
  text: string;
}

export type TimeUnit =
  "millisecond" | "second" | "minute" | "hour" | "day" | "week" | "month" | "quarter" | "year";
