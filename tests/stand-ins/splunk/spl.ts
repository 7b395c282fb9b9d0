import { expressionReader, order, SearchError, unquoted, type Row } from "./expressions.ts";
import { glob, readTerms, type Range } from "./terms.ts";

export interface Context {
  /** Newest first. */
  events: Row[];
  now: number;
  range: Range;
  macros: Record<string, string>;
  savedSearches: Record<string, string>;
}

type Command = (text: string, rows: Row[] | undefined, context: Context) => Row[];

const STRING = /"(?:\\.|[^"\\])*"/s.source;
const words = (text: string) =>
  (text.match(new RegExp(`${STRING}|[^\\s,]+`, "gs")) ?? []).map(unquoted);

/** Splits at the pipes outside strings and brackets. */
function commandsOf(search: string) {
  const commands = [""];
  let depth = 0;
  for (const [piece] of search.matchAll(new RegExp(`${STRING}|.`, "gs"))) {
    depth += Number(piece === "[") - Number(piece === "]");
    if (piece === "|" && depth === 0) commands.push("");
    else commands[commands.length - 1] += piece;
  }
  return commands.map((command) => command.trim()).filter(Boolean);
}

function replaceSubsearches(text: string, replace: (inner: string) => string) {
  let [done, inner, depth] = ["", "", 0];
  for (const [piece] of text.matchAll(new RegExp(`${STRING}|.`, "gs"))) {
    if (piece === "[" && depth++ === 0) inner = "";
    else if (piece === "]" && --depth === 0) done += replace(inner);
    else if (depth > 0) inner += piece;
    else done += piece;
  }
  return done;
}

function asTerms(rows: Row[]) {
  const each = rows.map((row) =>
    Object.entries(row).map(([field, value]) => `${field}=${JSON.stringify(String(value))}`),
  );
  return each.length > 0
    ? `(${each.map((terms) => `(${terms.join(" ")})`).join(" OR ")})`
    : "NOT ()";
}

const search: Command = (text, rows, context) => {
  const terms = replaceSubsearches(text, (inner) => asTerms(execute(inner, context)));
  const { test, isInRange } = readTerms(terms, context.now, context.range);
  return (rows ?? context.events.filter(isInRange)).filter(test);
};

const total = (values: any[]) => values.reduce((sum, value) => sum + Number(value), 0);
const distinct = (values: any[]) => [...new Set(values.map(String))].sort();
const AGGREGATES: Record<string, (values: any[]) => any> = {
  count: (values) => values.length,
  dc: (values) => distinct(values).length,
  values: (values) => (values.length > 0 ? distinct(values) : null),
  sum: (values) => (values.length > 0 ? total(values) : null),
  avg: (values) => (values.length > 0 ? total(values) / values.length : null),
  min: (values) => values.toSorted(order)[0],
  max: (values) => values.toSorted(order).at(-1),
  first: (values) => values[0],
  last: (values) => values.at(-1),
};

const stats: Command = (text, rows = []) => {
  const [measures = "", by = ""] = text.split(/\s+by\s+/i);
  const keys = words(by);
  const shape = new RegExp(`(\\w+)(?:\\(([^)]*)\\))?(?:\\s+as\\s+(${STRING}|[^\\s,]+))?`, "gi");
  const wanted = [...measures.matchAll(shape)].map(([, name, field, alias]) => {
    const aggregate = AGGREGATES[name!];
    if (!aggregate) throw new SearchError(`The argument '${name}' is invalid.`);
    return { aggregate, field, label: unquoted(alias ?? (field ? `${name}(${field})` : name!)) };
  });
  const groups = new Map<string, Row[]>(keys.length > 0 ? [] : [["[]", []]]);
  for (const row of rows.filter((row) => keys.every((key) => row[key] != null))) {
    const key = JSON.stringify(keys.map((name) => String(row[name])));
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(row);
  }
  return [...groups.keys()].sort().map((key) => {
    const members = groups.get(key)!;
    const measured = wanted.map(({ aggregate, field, label }) => [
      label,
      aggregate(field ? members.flatMap((row) => row[unquoted(field)] ?? []) : members),
    ]);
    return Object.fromEntries([...keys.map((name) => [name, members[0]![name]]), ...measured]);
  });
};

function pick(row: Row, patterns: string[]) {
  const names = patterns.flatMap((pattern) =>
    pattern.includes("*") ? Object.keys(row).filter((name) => glob(pattern).test(name)) : pattern,
  );
  return Object.fromEntries(names.map((name) => [name, row[name]]));
}

const COMMANDS: Record<string, Command> = {
  search,
  stats,
  tstats(text, _rows, context) {
    const [, measures, terms = "", by = ""] = /^(.*?)(?:\swhere\s(.*?))?(\sby\s.*)?$/is.exec(text)!;
    return stats(measures + by, search(terms, undefined, context), context);
  },
  addinfo: (_text, rows = [], { range }) =>
    rows.map((row) => ({ ...row, info_max_time: range.latest })),
  makeresults: (text, _rows, { now }) =>
    Array.from({ length: Number(/count=(\d+)/.exec(text)?.[1] ?? 1) }, () => ({ _time: now })),
  savedsearch(text, _rows, context) {
    const saved = context.savedSearches[unquoted(text)];
    if (!saved) throw new SearchError(`Unable to find saved search named '${text}'.`);
    return execute(saved, context);
  },
  where(text, rows = [], { now }) {
    const reader = expressionReader(text, now);
    const test = reader.expression();
    reader.end();
    return rows.filter((row) => test(row) === true);
  },
  eval(text, rows = [], { now }) {
    const reader = expressionReader(text, now);
    const changed = rows.map((row) => ({ ...row }));
    do {
      const name = reader.name();
      if (!reader.take("=")) throw new SearchError("The expression is malformed.");
      const value = reader.expression();
      for (const row of changed) row[name] = value(row);
    } while (reader.take(","));
    reader.end();
    return changed;
  },
  table: (text, rows = []) => rows.map((row) => pick(row, words(text))),
  fields(text, rows = []) {
    const named = words(text.replace(/^[+-]/, ""));
    if (!text.startsWith("-")) return rows.map((row) => pick(row, [...named, "_*"]));
    const isKept = ([name]: [string, any]) => !named.some((pattern) => glob(pattern).test(name));
    return rows.map((row) => Object.fromEntries(Object.entries(row).filter(isKept)));
  },
  rename(text, rows = []) {
    const [from = "", , to = ""] = words(text);
    return rows.map(({ [from]: value, ...rest }) => ({ ...rest, [to]: value }));
  },
  head: (text, rows = []) => rows.slice(0, Number(text || 10)),
  dedup(text, rows = []) {
    const seen = new Set<string>();
    return rows.filter((row) => seen.size < seen.add(JSON.stringify(pick(row, words(text)))).size);
  },
  sort(text, rows = []) {
    const keys = words(text.replace(/([+-])\s+/g, "$1"));
    const limit = /^\d+$/.test(keys[0] ?? "") ? Number(keys.shift()) : 10_000;
    const signs = (left: Row, right: Row) =>
      keys.map((key) => {
        const name = key.replace(/^[+-]/, "");
        return (key.startsWith("-") ? -1 : 1) * order(left[name], right[name]);
      });
    return rows.toSorted((a, b) => signs(a, b).find(Boolean) ?? 0).slice(0, limit || undefined);
  },
  streamstats(text, rows = [], context) {
    const includesCurrent = !/current=f/.test(text);
    const measures = text.replace(/current=\w+/, "");
    const upTo = (at: number) => rows.slice(0, at + Number(includesCurrent));
    return rows.map((row, at) => ({ ...row, ...stats(measures, upTo(at), context)[0] }));
  },
  fieldsummary: (_text, rows = []) =>
    distinct(rows.flatMap(Object.keys))
      .filter((field) => !field.startsWith("_"))
      .map((field) => ({ field, count: rows.filter((row) => row[field] != null).length })),
  append: (text, rows = [], context) => [...rows, ...execute(text.slice(1, -1), context)],
  map(text, rows = [], context) {
    const template = unquoted(new RegExp(`search=(${STRING})`, "s").exec(text)?.[1] ?? "");
    const filled = (row: Row) => template.replace(/\$(\w+)\$/g, (_all, name) => row[name]);
    return rows.slice(0, 10).flatMap((row) => execute(filled(row), context));
  },
};

function expand(search: string, { macros }: Context) {
  return search.replace(new RegExp(`${STRING}|\`([^\`]+)\``, "gs"), (all, name) => {
    if (name === undefined) return all;
    if (macros[name] !== undefined) return macros[name];
    throw new SearchError(`The search specifies a macro '${name}' that cannot be found.`);
  });
}

const nameOf = (command: string) => /^[^\s(=[]*/.exec(command)![0].toLowerCase();

/** What Splunk finds before it makes a job. */
export function check(search: string, context: Context) {
  const unknown = commandsOf(expand(search, context))
    .map(nameOf)
    .find((name) => !Object.hasOwn(COMMANDS, name));
  if (unknown !== undefined) throw new SearchError(`Unknown search command '${unknown}'.`);
}

export function execute(search: string, context: Context): Row[] {
  check(search, context);
  let rows: Row[] | undefined;
  for (const command of commandsOf(expand(search, context))) {
    const name = nameOf(command);
    rows = COMMANDS[name]!(command.slice(name.length).trim(), rows, context);
  }
  return rows ?? [];
}
