import { listAt, memberAt, parseJson, textAt } from "../../../base/system/json.ts";
import { modelIn } from "../same-model.ts";
import { usageIn, type Usage } from "../usage.ts";

/** What the messages of one reply have said so far. */
export interface ReplySoFar {
  reportedModel?: string;
  usage: Usage;
  text: string;
  /** The model said that it had finished. */
  isComplete: boolean;
  /** An error that came under a good status, as JSON. */
  errorBody?: string;
}

export const NOTHING_YET: ReplySoFar = { usage: {}, text: "", isComplete: false };

const LAST_EVENTS = ["message_stop", "response.completed", "response.incomplete"];

/** Takes in a whole reply, or one event of a stream, in any provider's words. */
export function withMessage(soFar: ReplySoFar, message: unknown): ReplySoFar {
  const type = textAt(message, "type") ?? "";
  const error =
    type === "error"
      ? message
      : (memberAt(message, "error") ?? memberAt(message, "response.error"));
  const [choice] = [...listAt(message, "choices"), ...listAt(message, "candidates")];
  const hasEnded =
    LAST_EVENTS.includes(type) ||
    textAt(choice, "finish_reason", "finishReason") !== undefined ||
    textAt(message, "promptFeedback.blockReason") !== undefined;
  return {
    reportedModel: soFar.reportedModel ?? modelIn(message),
    // Counts are running totals, so the latest of each stands.
    usage: { ...soFar.usage, ...usageIn(message) },
    text: soFar.text + textIn(message, type, choice),
    isComplete: soFar.isComplete || hasEnded || message === "[DONE]",
    errorBody: error ? JSON.stringify(error) : soFar.errorBody,
  };
}

function textIn(message: unknown, type: string, choice: unknown): string {
  if (type === "response.output_text.delta") return textAt(message, "delta") ?? "";
  const parts = [
    ...listAt(message, "content"),
    ...listAt(message, "output").flatMap((item) => listAt(item, "content")),
    ...listAt(choice, "content.parts"),
  ];
  return (
    textAt(choice, "message.content", "delta.content") ??
    textAt(message, "delta.text") ??
    parts.map((part) => textAt(part, "text") ?? "").join("")
  );
}

interface ServerSentEvent {
  /** As it arrived, with the empty line after it. */
  raw: string;
  /** Parsed if it is JSON. */
  data: unknown;
}

export async function* serverSentEvents(
  body: AsyncIterable<Uint8Array>,
): AsyncGenerator<ServerSentEvent> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of body) {
    const events = (rest + decoder.decode(chunk, { stream: true })).split(/(?<=\n\r?\n)/);
    rest = /\n\r?\n$/.test(events.at(-1) ?? "") ? "" : (events.pop() ?? "");
    yield* events.map(readEvent);
  }
  if (rest) yield readEvent(rest);
}

function readEvent(raw: string): ServerSentEvent {
  const data = raw
    .split(/\r?\n/)
    .filter((line) => line.startsWith("data:"))
    .map((line) => line.slice("data:".length).trim())
    .join("\n");
  return { raw, data: parseJson(data) ?? data };
}
