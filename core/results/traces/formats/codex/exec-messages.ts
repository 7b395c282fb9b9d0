import type { ToolSpan } from "../../../../../schemas/trace.ts";
import { CUT_OFF } from "../format.ts";
import { fieldsOf, jsonOf, labelOf, textOf, type Fields } from "../json/fields.ts";
import type { LogRecord } from "../json/log-records.ts";
import { ANSWERED, INTERRUPTED, Session, UNNAMED_MODEL } from "../session.ts";
import { resultOf } from "../tool-content.ts";
import { exitError, faultOf, tokensOf } from "./codex-fields.ts";

const TOOL_EVENT = /^(exec_command|mcp_tool_call|patch_apply|web_search)_(begin|end)$/;

/** The first form of `codex exec --json`: settings, the prompt, and then `{id, msg}` lines. */
export function readExecMessages(records: LogRecord[]): Session {
  const session = new Session();
  for (const { fields, place } of records) {
    const event = fieldsOf(fields.msg ?? fields);
    const [, tool, edge] = TOOL_EVENT.exec(textOf(event.type)) ?? [];
    if (tool === undefined) readEvent(session, event, place);
    else if (edge === "end") session.answer(labelOf(event.call_id), { place }, replyOf(event));
    else {
      session.add(callOf(tool, event, place));
      session.ending = CUT_OFF;
    }
  }
  return session;
}

function readEvent(session: Session, event: Fields, place: string): void {
  const name = labelOf(event.type) ?? "settings";
  session.stated.variant ??= labelOf(event.model);
  session.stated.name ??= labelOf(event.session_id);
  if (typeof event.prompt === "string") {
    session.add({ kind: "message", place, name: "user", text: event.prompt });
  } else if (name === "agent_message") {
    const model = session.stated.variant ?? UNNAMED_MODEL;
    session.add({ kind: "model", place, name: model, text: textOf(event.message) });
    session.ending = ANSWERED;
  } else if (name === "token_count" && event.info !== null) countTokens(session, event, place);
  else session.add({ kind: "other", place, name });
  if (name === "error") session.ending = faultOf(event);
  if (name === "turn_aborted") session.ending = INTERRUPTED;
  if (name === "task_complete" && event.last_agent_message) {
    session.stated.output = textOf(event.last_agent_message);
    session.ending = ANSWERED;
  }
}

/** A model call that only asked for tools shows in nothing but its count. */
function countTokens(session: Session, event: Fields, place: string): void {
  const tokens = tokensOf(fieldsOf(event.info).last_token_usage ?? event);
  const latest = session.spans.findLast((span) => span.kind === "model");
  if (latest && latest.inputTokens === undefined) Object.assign(latest, tokens);
  else
    session.add({ kind: "model", place, name: session.stated.variant ?? UNNAMED_MODEL, ...tokens });
}

function callOf(type: string, event: Fields, place: string): ToolSpan {
  const { tool, arguments: given } = fieldsOf(event.invocation ?? event);
  const own = Object.entries(event).filter(([key]) =>
    ["command", "changes", "query"].includes(key),
  );
  return {
    kind: "tool",
    place,
    name: labelOf(tool) ?? type,
    loggedId: labelOf(event.call_id),
    input: jsonOf(given ?? Object.fromEntries(own)),
  };
}

function replyOf(event: Fields): Pick<ToolSpan, "result" | "error"> {
  const { Ok: success, Err: failure } = fieldsOf(event.result);
  const hasFailed = event.success === false || fieldsOf(success).isError === true;
  return {
    result: resultOf(event.aggregated_output ?? event.stdout ?? fieldsOf(success).content),
    error: labelOf(failure) ?? exitError(event.exit_code) ?? (hasFailed ? "failed" : undefined),
  };
}
