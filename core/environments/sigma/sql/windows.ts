// When a correlation fires. Its window slides: one ends at each moment at which a rule matches.
import type { Correlation } from "../tree.ts";

/** Decimals add up the same in any order, so a sum can be repeated. */
export const NUMBER_TYPE = "DECIMAL(38, 9)";

const IN_GROUP = "PARTITION BY grouped ORDER BY moment";

/** What a type looks at in each match, and how a window sums that up. */
const MEASURES = {
  event_count: ["item", "count(seen)"],
  value_count: ["counted", "count(DISTINCT seen)"],
  value_sum: [`CAST(counted[1] AS ${NUMBER_TYPE})`, "sum(seen)"],
  value_avg: [`CAST(counted[1] AS ${NUMBER_TYPE})`, "avg(seen)"],
  temporal: ["step", "count(DISTINCT seen)"],
} as const;

/**
 * A row for each alert: its group, the moments at which it `opened` and `closed`, and the `moments`
 * at which it fired. Windows that share an event are one alert.
 */
export function spansSql(correlation: Correlation, matches: string): string {
  const { type, seconds } = correlation;
  const span = `${seconds}000000`;
  const firing =
    type === "temporal_ordered"
      ? sequences(correlation, matches, span)
      : measured(correlation, MEASURES[type], matches, span);
  const isNew = `coalesce(opened > lag(moment) OVER (${IN_GROUP}), true)`;
  return `SELECT grouped, min(opened) AS opened, max(moment) AS closed, list(moment ORDER BY moment) AS moments
  FROM (SELECT *, count(*) FILTER (is_new) OVER (${IN_GROUP}) AS alert
  FROM (SELECT *, ${isNew} AS is_new FROM (${firing})))
  GROUP BY grouped, alert`;
}

function trailing(span: string): string {
  return `${IN_GROUP} RANGE BETWEEN ${span} PRECEDING AND CURRENT ROW`;
}

function measured(
  { type, bounds }: Correlation,
  [seen, measure]: readonly [string, string],
  matches: string,
  span: string,
): string {
  const tests = bounds.map(({ operator, number }) => `measure ${operator} ${number}`);
  // Every burst starts small, so a limit or a mean is judged only where no later event would fit.
  if (type === "value_avg" || !bounds.every(({ operator }) => operator.startsWith(">")))
    tests.push(`coalesce(later > opened + ${span}, true)`);
  return `SELECT DISTINCT grouped, opened, moment FROM (
  SELECT grouped, moment, min(moment) OVER behind AS opened, ${measure} OVER behind AS measure,
    min(moment) OVER (${IN_GROUP} RANGE BETWEEN 1 FOLLOWING AND ${span} FOLLOWING) AS later
  FROM (SELECT DISTINCT item, grouped, moment, ${seen} AS seen FROM ${matches})
  WINDOW behind AS (${trailing(span)})) WHERE ${tests.join(" AND ")}`;
}

/**
 * Step by step, `began` is the latest start of a sequence that reaches this event. Events of one
 * moment may be in either order, since logs are coarse, but none is two steps in a row.
 */
function sequences({ rules }: Correlation, matches: string, span: string): string {
  let reached = `SELECT grouped, moment, steps, CASE WHEN 0 IN steps THEN moment END AS began,
    min(moment) FILTER (0 IN steps) OVER (${trailing(span)}) AS opened
  FROM (SELECT grouped, moment, list(step) AS steps FROM ${matches} GROUP BY item, grouped, moment)`;
  for (let step = 1; step < rules.length; step++) {
    const earlier = `max(began) OVER (${trailing(span)} EXCLUDE CURRENT ROW)`;
    reached = `SELECT * REPLACE (CASE WHEN ${step} IN steps THEN ${earlier} END AS began)
  FROM (${reached})`;
  }
  return `SELECT DISTINCT grouped, opened, moment FROM (${reached}) WHERE moment - began <= ${span}`;
}
