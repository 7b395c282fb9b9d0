import type {
  Aggregate,
  Column,
  Extraction,
  ProcessingCommand,
  Renaming,
  Setting,
  SortKey,
} from "../tree.ts";
import { constant, string, withOptions } from "./constants.ts";
import { expression, field, fields, primary } from "./expressions.ts";
import { POLICY, SOURCE } from "./lexemes.ts";
import { column, identifier, namePattern, seesName } from "./names.ts";
import type { Scanner } from "./scanner.ts";
import { indexPattern } from "./sources.ts";

const RENAME_KEYWORDS = new Set(["as"]);
const ENRICH_KEYWORDS = new Set(["with"]);
const JOIN_KEYWORDS = new Set(["join", "as", "on", "using"]);
const CHANGE_POINT_KEYWORDS = new Set(["on", "as", "by"]);

export function stats(scanner: Scanner, kind: "stats" | "inline_stats"): ProcessingCommand {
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

export function enrich(scanner: Scanner): ProcessingCommand {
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

export function fillNull(scanner: Scanner): ProcessingCommand {
  const value = scanner.accept("default") ? undefined : constant(scanner);
  scanner.expect("on");
  return { kind: "fillnull", value, patterns: scanner.list(namePattern) };
}

export function lookupJoin(scanner: Scanner): ProcessingCommand {
  scanner.expect("join", SOURCE);
  const index = indexPattern(scanner, JOIN_KEYWORDS);
  scanner.expect("on", SOURCE);
  return { kind: "lookup_join", index, on: scanner.list(expression) };
}

export function changePoint(scanner: Scanner): ProcessingCommand {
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

export function dissect(scanner: Scanner): ProcessingCommand {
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

export function grok(scanner: Scanner): ProcessingCommand {
  return { kind: "grok", input: primary(scanner), patterns: scanner.list(string) };
}

export function extraction(scanner: Scanner, kind: Extraction["kind"]): Extraction {
  const prefix = column(scanner);
  scanner.expect("=");
  const input = primary(scanner);
  const takesOptions = kind === "user_agent" || kind === "ip_location";
  return { kind, prefix, input, options: takesOptions ? withOptions(scanner) : undefined };
}
