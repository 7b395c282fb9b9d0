import { parseJson } from "../../base/data.ts";
import { fieldsOf, type Json } from "./formats/json/fields.ts";

/** What a tool returned, out of its envelope, which would pass for one record. */
export function openedResult(result: Json | undefined): {
  result: Json | undefined;
  isError?: boolean;
} {
  const value = typeof result === "string" ? (envelopeIn(result) ?? result) : result;
  const { content, isError, output, metadata } = fieldsOf(value);
  const text = textOfBlocks(value) ?? textOfBlocks(content);
  if (text !== undefined) return { result: text, isError: isError === true };
  const isShell = typeof output === "string" && "exit_code" in fieldsOf(metadata);
  return { result: isShell ? output : result };
}

function envelopeIn(text: string): unknown {
  if (!/^\s*[[{]/.test(text) || !/"type"\s*:\s*"\w*text"|"exit_code"/.test(text)) return undefined;
  return parseJson(text);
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
