import { textOf, type Value } from "../../base/reading.ts";
import { letterAt } from "./published-options.ts";

/** Cells as the text of a task. Chat messages become a transcript; options are lettered. */
export function taskInput(input: Value | Value[], options: readonly string[]): string {
  const parts = [input].flat();
  // An object by itself is data for the agent, and stays JSON. Beside other columns it is prose.
  const plainly = parts.length > 1 ? (part: Value) => outlineOf(part).join("\n") : textOf;
  const text = parts
    .map((part) => transcriptOf(part) ?? plainly(part))
    .filter((part) => part.trim() !== "")
    .join("\n\n");
  const used = options.slice(0, options.findLastIndex((option) => option !== "") + 1);
  return [text, ...used.map((option, place) => `${letterAt(place)}. ${option}`)].join("\n");
}

/** A line for each member. Nothing is escaped, so a path or a command reads as it was typed. */
function outlineOf(value: Value): string[] {
  const under = (label: string, member: Value): string[] =>
    member.kind === "list" || member.kind === "mapping"
      ? [label, ...outlineOf(member).map((line) => `  ${line}`)]
      : [`${label} ${textOf(member)}`.trimEnd()];
  if (value.kind === "list") return value.items.flatMap((item) => under("-", item));
  if (value.kind !== "mapping") return [textOf(value)];
  return [...value.entries].flatMap(([name, member]) => under(`${name}:`, member));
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
