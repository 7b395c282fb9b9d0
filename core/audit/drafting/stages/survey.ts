import { conditionsOf } from "../../../dataset/loading/conditions.ts";
import { dialectOf } from "../../../environments/evidence/engines.ts";
import { plural, truncate } from "../../../base/system/text.ts";
import { taskOf } from "../../../dataset/loading/briefs.ts";
import type { CaseContext } from "../context.ts";

const GAPS_SHOWN = 2;

/** The tables, their time ranges and their longest gaps. Code does it, so none of it is made up. */
export async function survey(context: Omit<CaseContext, "survey">): Promise<string> {
  const { evidence, dataset, environment, brief, scope } = context;
  const conditions = conditionsOf(environment, taskOf(brief.content));
  const spans = await evidence.engineOf(environment).survey(dataset.snapshot, conditions);
  const { dialect, clock = "not set", tables } = await scope.view.describe();
  const { name: language } = dialectOf(scope.definition);
  const spoken = dialect.includes(language) ? dialect : `${dialect} ${language}`;
  const lines = [`The evidence is queried in ${spoken}. The clock is ${clock}.`];
  for (const { name, rows, columns, timeColumn } of tables) {
    const names = truncate(columns.map((column) => column.name).join(", "), 2000);
    lines.push(`- ${name}${rows === undefined ? "" : `, ${plural(rows, "row")}`}: ${names}`);
    const span = spans.find(({ table }) => table === name)?.span;
    if (!span || timeColumn === undefined) continue;
    const gaps = await longestGaps(scope, name, timeColumn);
    lines.push(`  From ${span.earliest} to ${span.latest}. Longest gaps: ${gaps}.`);
  }
  return lines.join("\n");
}

async function longestGaps(
  { view, definition }: CaseContext["scope"],
  table: string,
  column: string,
): Promise<string> {
  const outcome = await view.query(dialectOf(definition).longestGaps(table, column, GAPS_SHOWN));
  return outcome.ok ? JSON.stringify(outcome.result.rows) : "unknown";
}
