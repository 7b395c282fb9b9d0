import type { ModelSpan, ToolSpan } from "../../../../../schemas/trace.ts";
import { CUT_OFF } from "../format.ts";
import { fieldsOf, jsonOf, labelOf, textOf, type Fields } from "../json/fields.ts";
import type { LogRecord } from "../json/log-records.ts";
import { ANSWERED, Session, UNNAMED_MODEL } from "../session.ts";
import { decoded, resultOf } from "../tool-content.ts";
import { exitError, faultOf, tokensOf } from "./codex-fields.ts";

const REPLIES = new Set(["agent_message", "assistant_message"]);
/** The types of item that are tool calls, each with the fields that are its arguments. */
const TOOLS = new Map([
  ["command_execution", ["command"]],
  ["file_change", ["changes"]],
  ["web_search", ["query", "action"]],
  ["collab_tool_call", ["prompt", "receiver_thread_ids"]],
  ["mcp_tool_call", []],
]);

/** `codex exec --json`. It shows no prompt and no model, and counts tokens by turn. */
export function readExecEvents(records: LogRecord[]): Session {
  const session = new Session();
  /** A call is shown when it starts and again when it ends. */
  const running = new Map<unknown, ToolSpan>();
  let reply: ModelSpan | undefined;
  const addReply = (place: string, text?: string): ModelSpan =>
    session.add({ kind: "model", place, name: UNNAMED_MODEL, text });

  for (const { fields: event, place } of records) {
    const item = fieldsOf(event.item);
    const name = labelOf(item.type ?? item.item_type ?? event.type) ?? "unknown";
    if (TOOLS.has(name)) {
      const call = callOf(name, item, place);
      const started = running.get(item.id);
      if (started) Object.assign(started, call, { place: started.place });
      else running.set(item.id, session.add(call));
      if (event.type === "item.completed") running.delete(item.id);
      session.ending = CUT_OFF;
    } else if (REPLIES.has(name) && event.type === "item.completed") {
      reply = addReply(place, textOf(item.text));
      // The version that says `assistant_message` may mark no turns.
      if (name === "assistant_message") session.ending = ANSWERED;
    } else if (name === "turn.completed") {
      Object.assign(reply ?? addReply(place), tokensOf(event.usage));
      reply = undefined;
      session.ending = ANSWERED;
    } else readOther(session, event, name, place);
  }
  return session;
}

function readOther(session: Session, event: Fields, name: string, place: string): void {
  session.add({ kind: "other", place, name });
  session.stated.name ??= labelOf(event.thread_id ?? event.session_id);
  if (name === "turn.started") session.ending = CUT_OFF;
  if (event.type === "turn.failed" || event.type === "error") session.ending = faultOf(event);
}

function callOf(type: string, item: Fields, place: string): ToolSpan {
  const given = Object.entries(item).filter(([key]) => TOOLS.get(type)?.includes(key));
  const result =
    item.aggregated_output ?? fieldsOf(item.result).content ?? item.result ?? undefined;
  const hasFailed = item.status === "failed" || item.status === "declined";
  return {
    kind: "tool",
    place,
    name: labelOf(item.tool) ?? type,
    loggedId: labelOf(item.id),
    input: "arguments" in item ? decoded(item.arguments) : jsonOf(Object.fromEntries(given)),
    result: result === undefined || item.status === "in_progress" ? undefined : resultOf(result),
    error:
      labelOf(fieldsOf(item.error).message) ??
      exitError(item.exit_code) ??
      (hasFailed ? textOf(item.status) : undefined),
  };
}
