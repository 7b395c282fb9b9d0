// A correlation as SQL. Its items are events, or the alerts of another correlation. Each has its
// `roles`, one for each rule that it matches, and its `events`. Moments are in microseconds.
import { groupBy, quote, unique } from "../../../base/values.ts";
import { distinctNames, quoteName, quoteText } from "../../sql/quote.ts";
import { RuleError } from "../rule-error.ts";
import type { Correlation, SigmaRule } from "../tree.ts";
import { ROW, type FindField } from "./fields.ts";
import { NUMBER_TYPE, spansSql } from "./windows.ts";

/** Where the events of a rule that is no correlation are, and SQL for whether a row is one. */
export interface Search {
  table: { name: string; timeColumn?: string; idFields: readonly string[] };
  condition: string;
  find: FindField;
}

/** One rule of a correlation, with its own names for the fields that are asked of it. */
interface Step {
  step: number;
  rule: SigmaRule;
  fields: string[];
}

interface Work {
  searchOf: (rule: SigmaRule) => Search;
  /** Of every table that is searched. */
  idFields: string[];
  /** Adds a query to the WITH, and gives its name. */
  define: (kind: string, sql: string) => string;
}

/** A row for each alert: its rule, its group, when it first fired, and its events' number and ids. */
export function alertsSql(outermost: SigmaRule, searchOf: Work["searchOf"]): string {
  const rules = rulesIn(outermost);
  const tables = rules.flatMap((rule) => (rule.correlation ? [] : searchOf(rule).table));
  const idFields = unique(tables.flatMap((table) => table.idFields));
  const defined: string[] = [];
  function define(kind: string, sql: string): string {
    const name = `sigma_${kind}_${defined.length + 1}`;
    defined.push(`${name} AS MATERIALIZED (\n  ${sql}\n)`);
    return name;
  }
  const work = { searchOf, idFields, define };

  const generated = rules.flatMap(({ correlation }) =>
    correlation?.generate ? correlation.rules : [],
  );
  const alerting = unique([outermost, ...generated]);
  const groups = unique(alerting.flatMap(({ correlation }) => correlation?.groupBy ?? []));
  const selects = alerting.map((rule) => {
    const own = rule.correlation?.groupBy ?? [];
    const columns = [
      quoteText(rule.title ?? rule.name ?? ""),
      "make_timestamp(moments[1])",
      "len(events)",
      ...idFields.map((_, index) => idsSql(index + 1)),
      ...groups.map((field) =>
        own.includes(field) ? `grouped[${own.indexOf(field) + 1}]` : "NULL",
      ),
    ];
    const alerts = rule.correlation
      ? correlated(work, rule.correlation, [])
      : `(SELECT [events[1].moment] AS moments, events FROM (${eventItems(work, [{ step: 0, rule, fields: [] }])}))`;
    return `SELECT ${columns.join(", ")} FROM ${alerts}`;
  });
  const time = tables[0]?.timeColumn ?? "time";
  const names = distinctNames(["sigma_rule", time, "event_count", ...idFields, ...groups]);
  return `WITH ${defined.join(", ")}
SELECT * FROM (${selects.join("\n  UNION ALL ")}) AS alerts (${names.map(quoteName).join(", ")})
ORDER BY ${[2, 1, ...names.slice(2).map((_, index) => index + 3)].join(", ")}`;
}

function rulesIn(rule: SigmaRule): SigmaRule[] {
  return unique([rule, ...(rule.correlation?.rules.flatMap(rulesIn) ?? [])]);
}

/** One field of the ids of an alert's events, oldest first. */
function idsSql(place: number): string {
  const ids = `list_transform(list_sort(events), lambda one: one.ids[${place}])`;
  return `list_filter(${ids}, lambda id: id IS NOT NULL)`;
}

function texts(items: readonly string[]): string {
  return `CAST([${items.join(", ")}] AS VARCHAR[])`;
}

/** Defines the alerts. Each has, as `carried`, the values that its events have in these fields. */
function correlated(work: Work, correlation: Correlation, carried: readonly string[]): string {
  const matched = itemsOf(work, correlation, carried);
  const items = work.define("items", `SELECT row_number() OVER () AS item, * FROM (${matched})`);
  const matches = work.define("matches", matchesSql(correlation, carried, items));
  const spans = work.define("spans", spansSql(correlation, matches));
  // Two rules may bring the same event.
  const events = `${work.idFields.length > 0 ? "list_distinct" : ""}(flatten(list(events)))`;
  return work.define(
    "alerts",
    `SELECT grouped, moments, events, carried FROM ${spans} JOIN (
  SELECT grouped, opened, ${events} AS events, list_distinct(flatten(list(carried))) AS carried FROM (
  SELECT span.grouped, opened, item, list(DISTINCT carried) AS carried
  FROM ${matches} AS found ASOF JOIN (SELECT grouped, opened, closed FROM ${spans}) AS span
    ON found.grouped = span.grouped AND moment >= opened
  WHERE moment <= closed GROUP BY span.grouped, opened, item
  ) JOIN ${items} USING (item) GROUP BY grouped, opened) USING (grouped, opened)`,
  );
}

function itemsOf(work: Work, correlation: Correlation, carried: readonly string[]): string {
  const { type, rules, aliases } = correlation;
  const asked = [...correlation.groupBy, ...correlation.fields, ...carried];
  const steps = rules.map((rule, step) => ({
    step,
    rule,
    fields: asked.map((field) => aliases.get(field)?.[step] ?? field),
  }));
  const ofAlerts = steps.flatMap(({ step, rule, fields }) => {
    if (!rule.correlation) return [];
    // An alert is counted once, but is near another rule's event for as long as it fires.
    const moments = type.startsWith("temporal") ? "moments" : "moments[:1]";
    const roles = `list_transform(${moments}, lambda one: ${roleSql(step, "one", "own")})`;
    return `SELECT flatten(list_transform(carried, lambda own: ${roles})) AS roles, events
  FROM ${correlated(work, rule.correlation, fields)}`;
  });
  const plain = steps.filter(({ rule }) => !rule.correlation);
  const byTable = groupBy(plain, ({ rule }) => work.searchOf(rule).table.name);
  const ofEvents = [...byTable.values()].map((own) => eventItems(work, own));
  return [...ofEvents, ...ofAlerts].join("\n  UNION ALL ");
}

function roleSql(step: number, moment: string, fields: string): string {
  return `{'step': ${step}, 'moment': ${moment}, 'fields': ${fields}}`;
}

/** The rules search one table, which is read once, so that an event is one item whatever it matches. */
function eventItems({ searchOf, idFields }: Work, steps: readonly Step[]): string {
  const [table] = steps.map(({ rule }) => searchOf(rule).table);
  if (table?.timeColumn === undefined) {
    throw new RuleError(`A correlation needs times, and ${table?.name ?? ""} has no time column.`);
  }
  const moment = `epoch_us(TRY_CAST(${ROW}.${quoteName(table.timeColumn)} AS TIMESTAMP))`;
  const roles = steps.map(({ step, rule, fields }) => {
    const { condition, find } = searchOf(rule);
    const values = fields.map((field) => {
      const { value } = find(field);
      if (value !== undefined) return value;
      throw new RuleError(
        `The correlation needs the field ${quote(field)}, which ${table.name} lacks.`,
      );
    });
    return `CASE WHEN ${condition} THEN ${roleSql(step, moment, texts(values))} END`;
  });
  const ids = idFields.map((field) =>
    table.idFields.includes(field) ? `CAST(${ROW}.${quoteName(field)} AS VARCHAR)` : "NULL",
  );
  return `SELECT roles, [{'moment': moment, 'ids': ids}] AS events FROM (
  SELECT list_filter([${roles.join(", ")}], lambda one: one IS NOT NULL) AS roles,
    ${moment} AS moment, ${texts(ids)} AS ids
  FROM ${quoteName(table.name)} AS ${ROW}) WHERE len(roles) > 0`;
}

/** A row for each role that has a time, a whole group and whatever is counted. */
function matchesSql(correlation: Correlation, carried: readonly string[], items: string): string {
  let place = 0;
  const next = (fields: readonly string[]): string[] => fields.map(() => `fields[${++place}]`);
  const [grouped, counted] = [next(correlation.groupBy), next(correlation.fields)];
  const isNumeric = correlation.type !== "value_count";
  const needed = [
    "moment",
    ...grouped,
    ...counted.map((value) => (isNumeric ? `TRY_CAST(${value} AS ${NUMBER_TYPE})` : value)),
  ];
  return `SELECT item, step, moment, ${texts(grouped)} AS grouped, ${texts(counted)} AS counted, ${texts(next(carried))} AS carried
  FROM (SELECT item, unnest(roles, max_depth := 2) FROM ${items})
  WHERE ${needed.map((value) => `${value} IS NOT NULL`).join(" AND ")}`;
}
