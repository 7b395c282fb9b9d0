import type {
  Aggregate,
  Column,
  Extraction,
  Pipeline,
  ProcessingCommand,
  Query,
  Renaming,
  Setting,
  SortKey,
  SourceCommand,
  Subquery,
} from "../tree.ts";
import { constant, constantOrMap, string, withOptions } from "./constants.ts";
import { expression, field, fields, primary } from "./expressions.ts";
import { COMMAND, POLICY, SOURCE, WORD, type Scanner } from "./scanner.ts";
import { column, identifier, namePattern, NO_KEYWORDS, seesName } from "./names.ts";
import { completion, denseVector, fuse, highlight, mmr, rerank } from "./searching.ts";
import { indexPattern, rowSource, sourceCommand } from "./sources.ts";

/** Each rule begins after its command's first word. */
const COMMANDS: Record<string, (scanner: Scanner) => ProcessingCommand> = {
  change_point: changePoint,
  completion,
  dedup: () => ({ kind: "dedup" }),
  dense_vector: denseVector,
  dissect,
  drop: (scanner) => ({ kind: "drop", patterns: scanner.list(namePattern) }),
  enrich,
  eval: (scanner) => ({ kind: "eval", fields: fields(scanner) }),
  fillnull: fillNull,
  fork,
  fuse,
  grok,
  highlight,
  inline: (scanner) => {
    scanner.expect("stats");
    return stats(scanner, "inline_stats");
  },
  inlinestats: (scanner) => stats(scanner, "inline_stats"),
  ip_location: (scanner) => extraction(scanner, "ip_location"),
  keep: (scanner) => ({ kind: "keep", patterns: scanner.list(namePattern) }),
  limit,
  lookup: lookupJoin,
  metrics_info: () => ({ kind: "metrics_info" }),
  mmr,
  mv_expand: (scanner) => ({ kind: "mv_expand", column: column(scanner, NO_KEYWORDS) }),
  registered_domain: (scanner) => extraction(scanner, "registered_domain"),
  rename,
  rerank,
  sample: (scanner) => ({ kind: "sample", probability: constant(scanner) }),
  sort,
  stats: (scanner) => stats(scanner, "stats"),
  ts_collapse: () => ({ kind: "ts_collapse" }),
  ts_info: () => ({ kind: "ts_info" }),
  uri_parts: (scanner) => extraction(scanner, "uri_parts"),
  user_agent: (scanner) => extraction(scanner, "user_agent"),
  where: (scanner) => ({ kind: "where", condition: expression(scanner) }),
};

export function statement(scanner: Scanner): Query {
  const settings: Setting[] = [];
  while (scanner.accept("set", COMMAND)) settings.push(setting(scanner));
  const query = { settings, ...pipeline(scanner, sourceCommand(scanner)) };
  return scanner.isAtEnd ? query : scanner.expected('"|" or the end of the query');
}

export function subquery(scanner: Scanner): Subquery {
  const inner = (): Subquery => ({
    kind: "subquery",
    ...pipeline(scanner, rowSource(scanner) ?? scanner.expected("FROM, TS or ROW")),
  });
  return scanner.enclosed("(", inner, ")");
}

function pipeline(scanner: Scanner, source: SourceCommand): Pipeline {
  return { source, commands: scanner.accept("|") ? commands(scanner) : [] };
}

function setting(scanner: Scanner): Setting {
  const name = identifier(scanner, NO_KEYWORDS);
  scanner.expect("=");
  const value = constantOrMap(scanner);
  scanner.expect(";");
  return { name, value };
}

function commands(scanner: Scanner): ProcessingCommand[] {
  return scanner.list(command, "|");
}

function command(scanner: Scanner): ProcessingCommand {
  const name = scanner.peek(COMMAND)?.toLowerCase() ?? "";
  const rule = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!rule) {
    const word = scanner.peek(WORD)?.toLowerCase() ?? "";
    if (Object.hasOwn(COMMANDS, word)) scanner.fail(`${word.toUpperCase()} needs a space after it`);
    scanner.expected("a processing command");
  }
  scanner.take(COMMAND);
  return rule(scanner);
}

function fork(scanner: Scanner): ProcessingCommand {
  const branches: ProcessingCommand[][] = [];
  do branches.push(scanner.enclosed("(", commands, ")"));
  while (scanner.sees("("));
  return { kind: "fork", branches };
}

const RENAME_KEYWORDS = new Set(["as"]);
const ENRICH_KEYWORDS = new Set(["with"]);
const JOIN_KEYWORDS = new Set(["join", "as", "on", "using"]);
const CHANGE_POINT_KEYWORDS = new Set(["on", "as", "by"]);

function stats(scanner: Scanner, kind: "stats" | "inline_stats"): ProcessingCommand {
  const aggregates = kind === "stats" && scanner.sees("by") ? [] : scanner.list(aggregate);
  return { kind, aggregates, by: scanner.accept("by") ? fields(scanner) : [] };
}

function aggregate(scanner: Scanner): Aggregate {
  return { ...field(scanner), where: scanner.accept("where") ? expression(scanner) : undefined };
}

export function sort(scanner: Scanner): ProcessingCommand {
  return { kind: "sort", keys: scanner.list(sortKey) };
}

function sortKey(scanner: Scanner): SortKey {
  const key = { value: expression(scanner), order: scanner.acceptAny("asc", "desc") };
  if (!scanner.accept("nulls")) return key;
  return { ...key, nulls: scanner.acceptAny("first", "last") ?? scanner.expected("FIRST or LAST") };
}

export function limit(scanner: Scanner): ProcessingCommand {
  const count = constant(scanner);
  return { kind: "limit", count, by: scanner.accept("by") ? scanner.list(expression) : [] };
}

export function rename(scanner: Scanner): ProcessingCommand {
  return { kind: "rename", renamings: scanner.list(renaming) };
}

function renaming(scanner: Scanner): Renaming {
  const left = namePattern(scanner, RENAME_KEYWORDS);
  const link = scanner.acceptAny("as", "=") ?? scanner.expected('AS or "="');
  const right = namePattern(scanner, RENAME_KEYWORDS);
  return link === "as" ? { from: left, to: right } : { from: right, to: left };
}

function enrich(scanner: Scanner): ProcessingCommand {
  if (scanner.sees("on", POLICY) || scanner.sees("with", POLICY)) scanner.expected("a policy");
  const policy = scanner.sees('"')
    ? string(scanner)
    : (scanner.take(POLICY) ?? scanner.expected("a policy"));
  const on = scanner.accept("on", POLICY) ? namePattern(scanner, ENRICH_KEYWORDS) : undefined;
  const added = scanner.accept("with") ? scanner.list(enrichField) : [];
  return { kind: "enrich", policy, on, fields: added };
}

function enrichField(scanner: Scanner): Renaming {
  const to = namePattern(scanner, ENRICH_KEYWORDS);
  return { from: scanner.accept("=") ? namePattern(scanner, ENRICH_KEYWORDS) : to, to };
}

function fillNull(scanner: Scanner): ProcessingCommand {
  const value = scanner.accept("default") ? undefined : constant(scanner);
  scanner.expect("on");
  return { kind: "fillnull", value, patterns: scanner.list(namePattern) };
}

function lookupJoin(scanner: Scanner): ProcessingCommand {
  scanner.expect("join", SOURCE);
  const index = indexPattern(scanner, JOIN_KEYWORDS);
  scanner.expect("on", SOURCE);
  return { kind: "lookup_join", index, on: scanner.list(expression) };
}

function changePoint(scanner: Scanner): ProcessingCommand {
  const name = (): Column => column(scanner, CHANGE_POINT_KEYWORDS);
  const outputs = (): { type: Column; pValue: Column } => {
    const type = name();
    scanner.expect(",");
    return { type, pValue: name() };
  };
  return {
    kind: "change_point",
    value: name(),
    on: scanner.accept("on") ? name() : undefined,
    as: scanner.accept("as") ? outputs() : undefined,
    by: scanner.accept("by") ? scanner.list(expression) : [],
  };
}

function dissect(scanner: Scanner): ProcessingCommand {
  return {
    kind: "dissect",
    input: primary(scanner),
    pattern: string(scanner),
    settings: seesName(scanner) ? scanner.list(dissectSetting) : [],
  };
}

function dissectSetting(scanner: Scanner): Setting {
  const name = identifier(scanner);
  scanner.expect("=");
  return { name, value: constant(scanner) };
}

function grok(scanner: Scanner): ProcessingCommand {
  return { kind: "grok", input: primary(scanner), patterns: scanner.list(string) };
}

function extraction(scanner: Scanner, kind: Extraction["kind"]): Extraction {
  const prefix = column(scanner);
  scanner.expect("=");
  const input = primary(scanner);
  const takesOptions = kind === "user_agent" || kind === "ip_location";
  return { kind, prefix, input, options: takesOptions ? withOptions(scanner) : undefined };
}
