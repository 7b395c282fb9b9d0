import type {
  Pipeline,
  ProcessingCommand,
  Query,
  Setting,
  SourceCommand,
  Subquery,
} from "../tree.ts";
import { constant, constantOrMap } from "./constants.ts";
import { expression, fields } from "./expressions.ts";
import { COMMAND, WORD } from "./lexemes.ts";
import { column, identifier, namePattern, NO_KEYWORDS } from "./names.ts";
import {
  changePoint,
  dissect,
  enrich,
  extraction,
  fillNull,
  grok,
  limit,
  lookupJoin,
  rename,
  sort,
  stats,
} from "./tabular.ts";
import type { Scanner } from "./scanner.ts";
import { completion, denseVector, fuse, highlight, mmr, rerank } from "./searching.ts";
import { rowSource, sourceCommand } from "./sources.ts";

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
