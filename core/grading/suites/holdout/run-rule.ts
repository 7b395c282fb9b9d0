import type { EventId } from "../../detections/event-id.ts";
import { translate, type Execution } from "../../detections/execute.ts";
import type { EventScope } from "../../detections/event-scope.ts";
import { jsonText } from "../../../base/data.ts";
import { dialectOf } from "../../../environments/evidence.ts";
import { isRunnable, type WrittenRule } from "./rule.ts";

/** The ids of so many events still fit one result. */
export const MAX_EVENTS = 1_000_000;

/**
 * The real events that a rule hits. Only ids leave the engine, since a broad rule on whole messages
 * would outgrow a result.
 */
export async function runRule(
  scope: EventScope,
  { language, text }: WrittenRule,
  signal?: AbortSignal,
): Promise<Execution> {
  const { corpus } = dialectOf(scope.definition);
  if (!corpus || !isRunnable(scope.definition, language))
    return { ok: false, message: `${language} cannot be run here.` };
  const query = await translate(scope, { language, text });
  if (!query.ok) return query;
  const { name, idFields } = scope.table;
  const select = corpus.idsHit(name, idFields, query.text);
  const outcome = await scope.view.query(select, { maxRows: MAX_EVENTS, signal });
  if (outcome.ok) {
    return { ok: true, hits: new Set(outcome.result.rows.map((row) => jsonText(row.id ?? ""))) };
  }
  return { ...outcome, message: corpus.explain(outcome.message, idFields) };
}

/** A rule that breaks on the mutated attacks catches none of them. */
export async function caughtAmong(
  mutated: EventScope,
  rule: WrittenRule,
  mutations: readonly EventId[],
): Promise<EventId[]> {
  const execution = await runRule(mutated, rule);
  return mutations.filter((id) => execution.ok && execution.hits.has(id));
}
