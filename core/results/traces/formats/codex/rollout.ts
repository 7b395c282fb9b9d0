import type { ModelSpan } from "../../../../../schemas/trace.ts";
import { CUT_OFF } from "../format.ts";
import { fieldsOf, labelOf, textOf, timeOf, type Fields } from "../json/fields.ts";
import type { LogRecord } from "../json/log-records.ts";
import { ANSWERED, INTERRUPTED, Session, UNNAMED_MODEL, type Position } from "../session.ts";
import { decoded, resultOf } from "../tool-content.ts";
import { exitError, faultOf, tokensOf, type Tokens } from "./codex-fields.ts";

const WRITTEN_BY_HARNESS =
  /^\s*(# AGENTS\.md instructions|<(environment_context|user_instructions|turn_aborted|skill|subagent_notification)>)/;
const EXIT_LINE = /^(?:Exit code:|Process exited with code) (-?\d+)$/m;

/** A session file. Events repeat what items say, so calls and replies come from items alone. */
export class Rollout extends Session {
  #model = UNNAMED_MODEL;
  /** The model call that further items belong to, until something is sent to the model. */
  #open: ModelSpan | undefined;
  #latest: ModelSpan | undefined;
  /** Some versions count a call's tokens before they write its items. */
  #earlyTokens: Tokens | undefined;
  #lastUsage = "";

  constructor(records: LogRecord[]) {
    super();
    this.stated.name = labelOf(records[0]?.fields.id);
    for (const { fields, place } of records) {
      const at = { place, startedAt: timeOf(fields.timestamp) };
      // The first versions wrote bare items.
      if (!fields.payload) this.#readItem(fields, at);
      else if (fields.type === "response_item") this.#readItem(fieldsOf(fields.payload), at);
      else this.#readEvent({ type: fields.type, ...fieldsOf(fields.payload) }, at);
    }
  }

  #readItem(item: Fields, at: Position): void {
    const type = labelOf(item.type ?? item.record_type) ?? "unknown";
    if (type === "message") this.#readMessage(item, at);
    else if (type === "reasoning") this.#reply(at);
    else if (type.endsWith("_call")) this.#readCall(type, item, at);
    else if (type.endsWith("_output")) {
      const result = resultOf(item.output ?? item.tools);
      this.answer(labelOf(item.call_id), at, { result, error: errorIn(result) });
      this.#open = undefined;
    } else this.add({ kind: "other", ...at, name: type });
  }

  #readMessage(item: Fields, at: Position): void {
    const text = textOf(item.content);
    if (item.role === "assistant") {
      this.#reply(at).text = text;
      this.ending = item.phase === "commentary" ? CUT_OFF : ANSWERED;
      return;
    }
    const name = WRITTEN_BY_HARNESS.test(text) ? "system" : (labelOf(item.role) ?? "user");
    this.add({ kind: "message", ...at, name, text });
    this.#open = undefined;
    if (name === "user") this.ending = CUT_OFF;
  }

  #readCall(type: string, item: Fields, at: Position): void {
    this.#reply(at);
    this.add({
      kind: "tool",
      ...at,
      name: labelOf(item.name) ?? type.replace(/_call$/, ""),
      loggedId: labelOf(item.call_id ?? item.id),
      input: decoded(item.arguments ?? item.input ?? item.action),
    });
    this.ending = CUT_OFF;
  }

  #readEvent(event: Fields, at: Position): void {
    const name = labelOf(event.type) ?? "unknown";
    this.add({ kind: "other", ...at, name });
    if (name === "session_meta") this.stated.name ??= labelOf(event.id);
    else if (name === "turn_context") this.#model = labelOf(event.model) ?? this.#model;
    else if (name === "user_message") this.stated.task ??= labelOf(event.message);
    else if (name === "token_count") this.#countTokens(fieldsOf(event.info));
    else if (name === "turn_aborted") this.ending = INTERRUPTED;
    else if (name === "error" || (name === "task_complete" && event.error))
      this.ending = faultOf(event);
    else if (name === "task_complete" && event.last_agent_message) this.ending = ANSWERED;
  }

  /** The same count comes again with each change of the rate limits. */
  #countTokens(info: Fields): void {
    const usage = JSON.stringify(info.total_token_usage ?? info);
    if (!info.last_token_usage || usage === this.#lastUsage) return;
    this.#lastUsage = usage;
    this.#open = undefined;
    const tokens = tokensOf(info.last_token_usage);
    if (this.#latest && this.#latest.inputTokens === undefined) Object.assign(this.#latest, tokens);
    else this.#earlyTokens = tokens;
  }

  #reply(at: Position): ModelSpan {
    this.#open ??= this.add<ModelSpan>({
      kind: "model",
      ...at,
      name: this.#model,
      ...this.#earlyTokens,
    });
    this.#earlyTokens = undefined;
    this.#latest = this.#open;
    return this.#open;
  }
}

/** A command's exit code is in JSON, or in the lines above its output. */
function errorIn(result: unknown): string | undefined {
  if (typeof result !== "string") return undefined;
  if (result.startsWith('{"output"')) {
    return exitError(fieldsOf(fieldsOf(decoded(result)).metadata).exit_code);
  }
  const code = EXIT_LINE.exec(result.slice(0, Math.max(0, result.indexOf("\nOutput:"))))?.[1];
  return exitError(Number(code ?? 0));
}
