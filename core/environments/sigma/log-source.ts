import type { EvidenceDescription } from "../../../schemas/query.ts";
import type { LogSourceMapping, SigmaMapping } from "../../../schemas/sigma.ts";
import { truncate } from "../../base/system/text.ts";
import { BareNumber } from "./document.ts";
import { RuleError, within } from "./rule-error.ts";
import { searchReader } from "./search.ts";
import { LOG_SOURCE_KEYS, type Expression, type LogSource } from "./tree.ts";

type Tables = EvidenceDescription["tables"];

/** Where a rule looks. */
export interface Source {
  table: Tables[number];
  /** What picks the source's rows, in the evidence's own fields. */
  filters: Expression[];
  /** By a rule's field in lower case. */
  fields: ReadonlyMap<string, string[]>;
}

/** Every mapping that fits applies. Where two disagree, the one that names more wins. */
export function sourceOf(logsource: LogSource, tables: Tables, mapping: SigmaMapping): Source {
  const { logsources = [], placeholders } = mapping;
  const fitting = logsources
    .filter((entry) => keysOf(entry).every((key) => isSameName(entry[key], logsource[key])))
    .sort((left, right) => keysOf(left).length - keysOf(right).length);
  if (logsources.length > 0 && fitting.length === 0) {
    const known = logsources.map(describe).join("; ");
    throw new RuleError(`No log source here fits ${describe(logsource)}. There are: ${known}.`);
  }
  const renamed = [mapping, ...fitting].flatMap(({ fields = {} }) => Object.entries(fields));
  return {
    table: chosenTable(fitting.findLast(({ table }) => table !== undefined)?.table, tables),
    filters: fitting.flatMap(({ where }) => (where ? [readFilter(where, placeholders)] : [])),
    fields: new Map(renamed.map(([field, names]) => [field.toLowerCase(), [names].flat()])),
  };
}

function keysOf(logsource: LogSource): (keyof LogSource)[] {
  return LOG_SOURCE_KEYS.filter((key) => logsource[key] !== undefined);
}

function isSameName(left?: string, right?: string): boolean {
  return left?.toLowerCase() === right?.toLowerCase();
}

function describe(logsource: LogSource): string {
  const pairs = keysOf(logsource).map((key) => `${key}: ${truncate(logsource[key] ?? "", 80)}`);
  return `{${pairs.join(", ")}}`;
}

function chosenTable(name: string | undefined, tables: Tables): Tables[number] {
  const events = tables.filter(({ kind }) => kind === "table");
  const [table, another] =
    name === undefined ? events : tables.filter((each) => isSameName(each.name, name));
  if (table && !another) return table;
  const known = tables.map((each) => each.name).join(", ");
  throw new RuleError(
    name === undefined
      ? `The rule could search any of ${known}. Name its table under \`sigma.logsources\` in environment.yaml.`
      : `sigma.logsources in environment.yaml names the table ${name}. The tables are: ${known}.`,
  );
}

function readFilter(
  where: NonNullable<LogSourceMapping["where"]>,
  placeholders: SigmaMapping["placeholders"],
): Expression {
  const asInRule = (value: string | number | boolean | null): unknown => {
    if (typeof value === "number") return new BareNumber(String(value));
    return typeof value === "boolean" ? String(value) : value;
  };
  const search = new Map(
    Object.entries(where).map(([key, values]) => [key, [values].flat().map(asInRule)]),
  );
  return within("sigma.logsources in environment.yaml", () => searchReader(placeholders)(search));
}
