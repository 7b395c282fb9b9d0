import { truncate } from "../system/text.ts";
import { resultText, shownCalls, type Question } from "./prompt.ts";

/** Anything shorter occurs in nearly every result. */
const FEWEST_LETTERS = 4;

/** Why these quotes cannot carry a pass on an evidence criterion, if they cannot. */
export function quoteProblem(quotes: readonly string[], question: Question): string | undefined {
  if (!quotes.some(saysSomething)) return "quoted nothing from the tool results";
  const results = shownCalls(question)
    .filter(({ error }) => error === undefined)
    .flatMap((call) => [resultText(call), ...textsIn(call.result)])
    .map(normalForm);
  const invented = quotes.map(normalForm).find((it) => !results.some((text) => text.includes(it)));
  if (invented === undefined) return undefined;
  return `quoted ${JSON.stringify(truncate(invented, 200))}, which is in no tool result`;
}

function saysSomething(quote: string): boolean {
  return (quote.match(/[\p{L}\p{N}]/gu)?.length ?? 0) >= FEWEST_LETTERS;
}

/** A judge may quote a value as it reads, without the escapes that JSON gave it. */
function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** Spacing is no difference, whether between words or around JSON's punctuation. */
function normalForm(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/ ?([:,{}[\]]) ?/g, "$1")
    .trim();
}
