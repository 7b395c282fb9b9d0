import type { RunAccount } from "../../../schemas/run.ts";
import type { Span, Trace } from "../../../schemas/trace.ts";
import type { Step, ToolCall } from "../../../schemas/transcript.ts";
import { fieldsOf } from "../../traces/formats/json/fields.ts";

type Json = ToolCall["input"];

export function accountOfTrace(trace: Trace, source: string): RunAccount & { claim: string } {
  const { place, reason } = trace;
  return { version: 1, steps: stepsOf(trace), reason, claim: source, origin: { source, place } };
}

/** A time that the log does not give is 0. */
export function stepsOf({ spans }: Trace): Step[] {
  const timeOf = ({ startedAt = "" }: Span): number => Date.parse(startedAt);
  const start = spans.map(timeOf).reduce((first, time) => (time < first ? time : first), Infinity);
  return spans.flatMap((span): Step[] => {
    const { name, seconds = 0, error } = span;
    const timed = { at: (timeOf(span) - start) / 1000 || 0, seconds };
    if (span.kind === "tool") {
      const { result, isError } = opened(span.result);
      const failure = error ?? (isError ? "The tool reported an error." : undefined);
      return [{ kind: "tool", ...timed, tool: name, input: span.input, result, error: failure }];
    }
    if (span.kind !== "model") return [];
    const { inputTokens, outputTokens, costUsd, text } = span;
    return [
      { kind: "model", ...timed, model: name, inputTokens, outputTokens, costUsd, text, error },
    ];
  });
}

/** What a tool returned, out of its envelope: evidence criteria would take that for one record. */
function opened(result: Json | undefined): { result: Json | undefined; isError?: boolean } {
  const value = typeof result === "string" ? (envelopeIn(result) ?? result) : result;
  const { content, isError, output, metadata } = fieldsOf(value);
  const text = textOfBlocks(value) ?? textOfBlocks(content);
  if (text !== undefined) return { result: text, isError: isError === true };
  const isShell = typeof output === "string" && "exit_code" in fieldsOf(metadata);
  return { result: isShell ? output : result };
}

function envelopeIn(text: string): unknown {
  if (!/^\s*[[{]/.test(text) || !/"type"\s*:\s*"\w*text"|"exit_code"/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Of content blocks, as MCP and the model APIs write them. */
function textOfBlocks(value: unknown): string | undefined {
  if (!Array.isArray(value)) return undefined;
  const blocks = value.map(fieldsOf).filter(({ type }) => !/^(input_)?image$/.test(String(type)));
  const texts = blocks.flatMap(({ type, text }) =>
    /^((in|out)put_)?text$/.test(String(type)) && typeof text === "string" ? [text] : [],
  );
  return texts.length > 0 && texts.length === blocks.length ? texts.join("\n") : undefined;
}
