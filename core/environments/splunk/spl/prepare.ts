import { truncate } from "../../../base/values.ts";
import { pinModifiers, refuseRealTime } from "./modifiers.ts";
import {
  isBlank,
  nameOf,
  optionsOf,
  parse,
  print,
  replaceOptions,
  skipSpaces,
  textOf,
  written,
  type Command,
  type Option,
  type Part,
  type Pipeline,
} from "./tree.ts";
import { quote, Refusal } from "./tokens.ts";
import { epoch, type Clock } from "./times.ts";

export interface Rules {
  clock?: Clock;
  allowCommands: readonly string[];
}

export interface Prepared {
  search: string;
  /** What could not be pinned to the clock. */
  notes: string[];
}

interface Scope extends Rules {
  notes: Set<string>;
  depth: number;
  /** Whether the pipeline starts from the indexes, and not from the rows around it. */
  readsIndexes: boolean;
}

const TAKE_SEARCH_TERMS = ["search", "tstats", "mstats"];
const PIPE_ROWS_INTO_SUBSEARCH = ["appendpipe", "foreach"];

/** The search as Splunk is to get it: read-only, and on the clock. Throws a `Refusal`. */
export function prepareSearch(text: string, rules: Rules): Prepared {
  const notes = new Set<string>();
  const scope = { ...rules, notes, depth: 0, readsIndexes: true };
  const search = print(preparePipeline(withSearchCommand(parse(text)), scope)).trim();
  return { search, notes: [...notes] };
}

/** The search bar implies `search`, but the API does not. */
function withSearchCommand(pipeline: Pipeline): Pipeline {
  const [first = [], ...rest] = pipeline;
  if (isBlank(first) && rest.length === 0) throw new Refusal("The search is empty.");
  if (isBlank(first) || nameOf(first).name === "search") return pipeline;
  return [[{ kind: "word", text: "search" }, { kind: "space", text: " " }, ...first], ...rest];
}

function preparePipeline(pipeline: Pipeline, scope: Scope): Pipeline {
  const first = pipeline.length > 1 && isBlank(pipeline[0] ?? []) ? 1 : 0;
  return pipeline.map((command, at) =>
    at < first ? command : prepareCommand(command, scope, scope.readsIndexes && at === first),
  );
}

function prepareCommand(given: Command, scope: Scope, isSource: boolean): Command {
  requireReadOnly(given, scope.allowCommands);
  const { name } = nameOf(given);
  // A macro in the name's place often stands for tstats.
  const hasTerms = TAKE_SEARCH_TERMS.includes(name) || (name === "" && isSource);
  if (hasTerms) refuseRealTime(given);
  const command = prepareInner(given, name, scope);
  const { clock, notes } = scope;
  if (!clock) return command;
  for (const source of hiddenSources(given, name)) {
    notes.add(`Time inside ${source} cannot be rewritten to the clock.`);
  }
  if (!hasTerms) return pinClockCalls(command, clock.now);
  const pinned = pinModifiers(command, clock, notes);
  return name === "search" && !isSource ? pinned : hideLaterRows(pinned, clock.now);
}

/** Prepares the searches inside a command: in brackets, and in the string that `map` runs. */
function prepareInner(command: Command, name: string, outer: Scope): Command {
  const readsIndexes = !PIPE_ROWS_INTO_SUBSEARCH.includes(name);
  const scope = { ...outer, depth: outer.depth + 1, readsIndexes };
  const prepared = command.map((part): Part =>
    part.kind === "subsearch"
      ? { kind: "subsearch", pipeline: preparePipeline(part.pipeline, scope) }
      : part,
  );
  if (name !== "map") return prepared;
  const changes = mappedSearches(prepared).map((option): [Option, Command] => {
    if (!option.isQuoted) throw new Refusal('Give map its search in quotes: search="…".');
    const search = print(preparePipeline(parse(option.value, scope.depth), scope));
    return [option, [written(`search=${quote(search)}`)]];
  });
  return replaceOptions(prepared, changes);
}

function mappedSearches(command: Command): Option[] {
  return optionsOf(command, (name) => name.toLowerCase() === "search");
}

/** What the command runs whose text is stored in Splunk. */
function hiddenSources(command: Command, name: string): string[] {
  const macros = command.flatMap((part) =>
    part.kind === "macro" ? `the macro ${truncate(part.text, 80)}` : [],
  );
  const hasSearch =
    command.some(({ kind }) => kind === "subsearch") || mappedSearches(command).length > 0;
  const isSaved =
    ["savedsearch", "from"].includes(name) ||
    (name === "map" && !hasSearch) ||
    (name === "union" && command.some((part) => part.kind === "symbol" && part.text === ":")) ||
    optionsOf(command, (option) => /^saved(search|splunk)$/.test(option)).length > 0;
  if (!isSaved) return macros;
  return [...macros, `the saved search or dataset of "${truncate(print([command]).trim(), 80)}"`];
}

/** Puts the clock in place of `now()` and `time()`, in a command that holds eval expressions. */
function pinClockCalls(command: Command, now: number): Command {
  const values = new Map([
    ["now", epoch(Math.floor(now / 1000) * 1000)],
    ["time", epoch(now)],
  ]);
  const pinned: Command = [];
  let isInFieldName = false;
  let next = 0;
  for (const [at, part] of command.entries()) {
    if (at < next) continue;
    if (part.kind === "symbol" && part.text === "'") isInFieldName = !isInFieldName;
    const value =
      part.kind === "word" && !isInFieldName ? values.get(part.text.toLowerCase()) : undefined;
    const end = value === undefined ? undefined : endOfEmptyCall(command, at);
    if (value === undefined || end === undefined) {
      pinned.push(part);
      continue;
    }
    // Beside a number, the dot that joins strings would be a decimal point.
    const touchesDot = [command[at - 1], command[end]].some((other) => textOf(other) === ".");
    pinned.push(written(touchesDot ? ` ${value} ` : value));
    next = end;
  }
  return pinned;
}

function endOfEmptyCall(command: Command, name: number): number | undefined {
  const open = skipSpaces(command, name + 1);
  const close = skipSpaces(command, open + 1);
  return textOf(command[open]) === "(" && textOf(command[close]) === ")" ? close + 1 : undefined;
}

/**
 * A time modifier overrides the job's range, and one can come from a macro or a subsearch, or stand
 * under NOT. So each command that reads events also gets a filter of its own.
 */
function hideLaterRows(command: Command, now: number): Command {
  const filter = `_time<=${epoch(now)}`;
  const { name, end } = nameOf(command);
  if (name !== "search") {
    const where = command.findIndex((part, at) => isKeyword(command, at) && isWhere(textOf(part)));
    return where < 0 ? command : withFirstTerm(command, where + 1, filter);
  }
  // A macro may go on to other commands, after which rows have no _time.
  if (command.some(({ kind }) => kind === "macro")) return withFirstTerm(command, end, filter);
  const [before, after] = command.at(-1)?.kind === "space" ? ["", " "] : [" ", ""];
  return [...command, written(`${before}| where ${filter}${after}`)];
}

const isWhere = (text: string): boolean => text.toLowerCase() === "where";

function isKeyword(command: Command, at: number): boolean {
  const next = command[at + 1];
  return command[at - 1]?.kind === "space" && (next?.kind !== "symbol" || next.text === "(");
}

/** OR binds more tightly than AND in a search, so a first term applies to all that follows. */
function withFirstTerm(command: Command, at: number, term: string): Command {
  const first = textOf(command[skipSpaces(command, at)]);
  if (/^X?OR$/i.test(first)) throw new Refusal(`Search terms cannot start with ${first}.`);
  const gap = command[at]?.kind === "space" ? "" : " ";
  return command.toSpliced(at, 0, written(` ${term}${gap}`));
}

const names = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** Left out are those that ignore the job's time range, such as metadata, eventcount and loadjob. */
const READ_ONLY = names(`
  abstract accum addcoltotals addinfo addtotals analyzefields anomalies anomalousvalue
  anomalydetection append appendcols appendpipe arules associate autoregress bin bucket bucketdir
  chart cluster cofilter concurrency contingency convert correlate datamodel dedup delta diff erex
  eval eventstats extract fieldformat fields fieldsummary filldown fillnull foreach format from
  gauge geom geostats head highlight inputlookup iplocation join kmeans kv kvform lookup
  makecontinuous makemv makeresults map multikv multisearch mvcombine mvexpand nomv outlier predict
  rangemap rare regex rename replace return reverse rex savedsearch search selfjoin set setfields
  sort spath stats strcat streamstats table tags tail timechart timewrap tojson top transaction
  transpose trendline tstats typer union uniq untable where x11 xmlkv xmlunescape xpath xyseries
`);

/** No environment can allow these. */
const WRITING = names(`
  collect crawl dbxoutput dbxquery delete dump input mcollect meventcollect outputcsv outputlookup
  outputtelemetry rest run runshellscript script sendalert sendemail stash summaryindex sumindex
  tscollect
`);

export function isWriting(name: string): boolean {
  return WRITING.has(name);
}

function requireReadOnly(command: Command, allowed: readonly string[]): void {
  // A macro can stand for a whole command, for its start, or for nothing.
  let start = skipSpaces(command, 0);
  const startsWithMacro = command[start]?.kind === "macro";
  while (command[start]?.kind === "macro") start = skipSpaces(command, start + 1);
  const { name } = nameOf(command, start);
  if (isWriting(name)) {
    throw new Refusal(`The evidence is read-only, and \`${name}\` writes or reaches outside it.`);
  }
  if (startsWithMacro || READ_ONLY.has(name)) return;
  if (name === "") throw new Refusal("A command must follow each | and each [.");
  if (name === "rtsearch") throw new Refusal("Real-time searches are not allowed.");
  if (allowed.some((other) => other.toLowerCase() === name)) return;
  throw new Refusal(
    `\`${truncate(name, 60)}\` is not among the read-only commands that this environment allows.`,
  );
}
