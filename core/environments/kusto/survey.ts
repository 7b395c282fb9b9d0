import type { Survey } from "../engine/engine.ts";
import { unusable } from "../engine/unusable.ts";
import { quoteInstant, quoteName } from "../kql/quote.ts";
import { ask, type QueryContext } from "./context.ts";

/** Asks only about the tables that have a `time`. `path` is that of environment.yaml. */
export async function surveyDatabase(context: QueryContext, path: string): Promise<Survey[]> {
  const surveys: Survey[] = [];
  for (const { name: table, time } of context.conditions.tables) {
    if (time === undefined) surveys.push({ table, laterRows: 0 });
    else if (time !== false) surveys.push(await surveyTable(context, table, time, path));
  }
  return surveys;
}

async function surveyTable(
  context: QueryContext,
  table: string,
  timeColumn: string,
  path: string,
): Promise<Survey> {
  const { database, conditions } = context;
  const time = quoteName(timeColumn);
  const end = quoteInstant(conditions.clock ?? "9999-12-31T23:59:59Z");
  const text = `${quoteName(table)} | summarize Later = countif(${time} > ${end}), Earliest = minif(${time}, ${time} <= ${end}), Latest = maxif(${time}, ${time} <= ${end})`;
  const reply = await ask(context, text);
  if (!reply.ok) {
    const message = `${table} needs the datetime column ${timeColumn} in the database ${database}: ${reply.message}`;
    throw unusable({ path, message });
  }
  const { Later, Earliest, Latest } = reply.tables[0]?.rows[0] ?? {};
  const hasSpan = typeof Earliest === "string" && typeof Latest === "string";
  return {
    table,
    timeColumn,
    laterRows: Number(Later ?? 0),
    ...(hasSpan && {
      span: { earliest: inMilliseconds(Earliest), latest: inMilliseconds(Latest) },
    }),
  };
}

function inMilliseconds(instant: string): string {
  return new Date(instant).toISOString();
}
