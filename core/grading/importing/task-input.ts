import { textOf, type Value } from "../../base/reading.ts";

export const MAX_OPTIONS = 26;

/** A cell as the text of a task. Chat messages become a transcript; options are lettered. */
export function taskInput(input: Value, options: readonly string[]): string {
  const text = transcriptOf(input) ?? textOf(input);
  const used = options.slice(0, options.findLastIndex((option) => option !== "") + 1);
  const lettered = used.map((option, index) => `${String.fromCharCode(65 + index)}. ${option}`);
  return [text, ...lettered].join("\n");
}

function transcriptOf(input: Value): string | undefined {
  if (input.kind !== "list") return undefined;
  const turns: { role: string; text: string }[] = [];
  for (const message of input.items) {
    const role = memberOf(message, "role");
    const content = memberOf(message, "content");
    if (!role || !content) return undefined;
    turns.push({ role: textOf(role), text: contentOf(content) });
  }
  if (turns.length === 1 && turns[0]?.role === "user") return turns[0].text;
  return turns.map(({ role, text }) => `${role}: ${text}`).join("\n\n");
}

function contentOf(content: Value): string {
  if (content.kind !== "list") return textOf(content);
  return content.items.map((part) => textOf(memberOf(part, "text") ?? part)).join("\n");
}

function memberOf(value: Value, name: string): Value | undefined {
  return value.kind === "mapping" ? value.entries.get(name) : undefined;
}
