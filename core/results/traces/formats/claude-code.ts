import { CUT_OFF, type TraceFormat } from "./format.ts";
import {
  amountOf,
  countOf,
  fieldsOf,
  jsonOf,
  labelOf,
  listOf,
  textOf,
  timeOf,
  type Fields,
} from "./json/fields.ts";
import {
  ANSWERED,
  INTERRUPTED,
  Session,
  sessionTraces,
  UNNAMED_MODEL,
  type Ending,
  type Position,
} from "./session.ts";
import type { ModelSpan } from "../../../../schemas/trace.ts";
import { sum } from "../../../base/values.ts";
import type { LogRecord } from "./json/log-records.ts";
import { resultOf } from "./tool-content.ts";

const MARKS = [
  /"(parentUuid|leafUuid|isSidechain|parent_tool_use_id)"\s*:/,
  /"type"\s*:\s*"(queue-operation|file-history-snapshot)"/,
  /"type"\s*:\s*"(system|result)"\s*,\s*"subtype"\s*:/,
  /"type"\s*:\s*"(user|assistant)"\s*,\s*"message"\s*:\s*\{/,
];

const WRITTEN_BY_HARNESS = /^\s*<(command-|local-command-|bash-|task-notification)/;
const INPUT_TOKENS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

/** Claude Code's session files, and what `--output-format stream-json` or `json` prints. */
export const claudeCode: TraceFormat = {
  recognises: (head) => MARKS.some((mark) => mark.test(head.toString())),
  traces: (log, warn) =>
    sessionTraces(log, warn, {
      // Only streams have this key. A session file is one run, though resuming changes its id.
      idOf: ({ fields }) => ("sessionId" in fields ? undefined : labelOf(fields.session_id)),
      read: (records) => new ClaudeSession(records),
    }),
};

class ClaudeSession extends Session {
  /** By message id, since each block of a reply has a line of its own. */
  readonly #replies = new Map<unknown, ModelSpan>();
  /** By the uuid of each record read, the span that holds it. */
  readonly #holders = new Map<unknown, number | undefined>();
  /** In a subagent's own file, the sidechain is the run. */
  readonly #isSubagent: boolean;

  constructor(records: LogRecord[]) {
    super();
    this.#isSubagent = records.every(({ fields }) => !fields.message || fields.isSidechain);
    for (const record of records) this.#read(record);
  }

  #read({ fields, place }: LogRecord): void {
    // Resuming may write earlier records again.
    if (this.#holders.has(fields.uuid)) return;
    const at = {
      place,
      startedAt: timeOf(fields.timestamp),
      parent: this.#holderOf(fields, place),
    };
    if (fields.uuid) this.#holders.set(fields.uuid, at.parent);
    const id = labelOf(fields.sessionId ?? fields.session_id);
    const agent = this.#isSubagent ? labelOf(fields.agentId) : undefined;
    if (id !== undefined) this.stated.name = agent === undefined ? id : `${id}/${agent}`;

    if (fields.type === "assistant") this.#readReply(fields, at);
    else if (fields.type === "user") this.#readUser(fields, at);
    else this.#readOther(fields, at);
  }

  #holderOf(record: Fields, place: string): number | undefined {
    const callId = labelOf(record.parent_tool_use_id);
    if (callId === undefined && (!record.isSidechain || this.#isSubagent)) return undefined;
    const known = this.indexOfCall(callId) ?? this.#holders.get(record.parentUuid);
    if (known !== undefined) return known;
    // A sidechain names no call, but opens with that call's prompt.
    const prompt = textOf(fieldsOf(record.message).content);
    const call = this.spans.findLastIndex(
      (span) => span.kind === "tool" && fieldsOf(span.input).prompt === prompt,
    );
    return call >= 0 ? call : this.spans.push({ kind: "other", place, name: "sidechain" }) - 1;
  }

  #readReply(record: Fields, at: Position): void {
    const message = fieldsOf(record.message);
    const text = textOf(message.content);
    const isFailure = Boolean(record.isApiErrorMessage ?? record.error);
    if (isFailure || message.model === "<synthetic>") {
      this.add({ kind: "other", ...at, name: "synthetic", error: isFailure ? text : undefined });
      if (isFailure) this.#end(at, { outcome: "harness-fault", reason: text });
      return;
    }
    const reply = this.#replyTo(message, at);
    if (text !== "" && text !== reply.text)
      reply.text = reply.text ? `${reply.text}\n${text}` : text;
    const blocks = listOf(message.content).map(fieldsOf);
    for (const block of blocks) this.#readBlock(block, at);
    const goesOn =
      message.stop_reason === "tool_use" || blocks.some(({ type }) => type === "tool_use");
    const isOver = message.stop_reason === "end_turn" || (!goesOn && Boolean(reply.text));
    this.#end(at, isOver ? ANSWERED : CUT_OFF);
  }

  #replyTo(message: Fields, at: Position): ModelSpan {
    const loggedId = labelOf(message.id);
    const name = labelOf(message.model) ?? UNNAMED_MODEL;
    const reply =
      this.#replies.get(loggedId) ?? this.add<ModelSpan>({ kind: "model", ...at, name, loggedId });
    if (loggedId !== undefined) this.#replies.set(loggedId, reply);
    // Every line repeats the usage, and the last has the final count.
    const usage = fieldsOf(message.usage);
    const inputs = INPUT_TOKENS.flatMap((key) => countOf(usage[key]) ?? []);
    if (inputs.length > 0) reply.inputTokens = sum(inputs);
    reply.outputTokens = countOf(usage.output_tokens) ?? reply.outputTokens;
    return reply;
  }

  /** Tools that the provider runs have types such as `server_tool_use`. */
  #readBlock(block: Fields, at: Position): void {
    const type = textOf(block.type);
    if (type.endsWith("tool_use")) {
      const name = labelOf(block.name) ?? "unknown";
      this.add({
        kind: "tool",
        ...at,
        name,
        loggedId: labelOf(block.id),
        input: jsonOf(block.input),
      });
    } else if (type.endsWith("tool_result")) {
      const error = block.is_error === true ? textOf(block.content) : undefined;
      this.answer(labelOf(block.tool_use_id), at, { result: resultOf(block.content), error });
    }
  }

  #readUser(record: Fields, at: Position): void {
    const { content } = fieldsOf(record.message);
    for (const block of listOf(content)) this.#readBlock(fieldsOf(block), at);
    const text = textOf(content);
    if (text === "") return;
    const isInjected =
      [record.isMeta, record.isCompactSummary, record.isSynthetic].includes(true) ||
      WRITTEN_BY_HARNESS.test(text);
    this.add({ kind: "message", ...at, name: isInjected ? "system" : "user", text });
    if (!isInjected) this.#end(at, text.startsWith("[Request interrupted") ? INTERRUPTED : CUT_OFF);
  }

  #readOther(record: Fields, at: Position): void {
    const name = [labelOf(record.type) ?? "unknown", labelOf(record.subtype) ?? []]
      .flat()
      .join(" ");
    this.add({ kind: "other", ...at, name });
    if (fieldsOf(record.attachment).type === "max_turns_reached") {
      this.#end(at, { outcome: "agent-failure", reason: "max_turns_reached" });
    }
    if (record.type !== "result") return;
    const milliseconds = amountOf(record.duration_ms);
    const structured = record.structured_output ?? undefined;
    this.ending = endingOf(record);
    this.stated.costUsd = amountOf(record.total_cost_usd ?? record.cost_usd);
    if (milliseconds !== undefined)
      this.stated.seconds = (this.stated.seconds ?? 0) + milliseconds / 1000;
    if (this.ending !== ANSWERED) return;
    this.stated.output =
      structured === undefined ? labelOf(record.result) : JSON.stringify(structured);
  }

  #end({ parent }: Position, ending: Ending): void {
    if (parent === undefined) this.ending = ending;
  }
}

/** Running into a limit is the agent's failure. Any other error is not. */
function endingOf(result: Fields): Ending {
  const subtype = textOf(result.subtype);
  if (subtype.startsWith("error_max")) return { outcome: "agent-failure", reason: subtype };
  if (result.is_error !== true && !subtype.startsWith("error")) return ANSWERED;
  return {
    outcome: "harness-fault",
    reason: textOf(result.errors) || textOf(result.result) || subtype,
  };
}
