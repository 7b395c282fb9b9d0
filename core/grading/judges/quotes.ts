import { trustedText } from "../backing/tool-results.ts";
import { truncate } from "../../base/values.ts";
import { shownCalls, type Question } from "./prompt.ts";

/** Anything shorter occurs in nearly every result. */
const FEWEST_LETTERS = 4;

/** Why these quotes cannot carry a pass on an evidence criterion, if they cannot. */
export function quoteProblem(quotes: readonly string[], question: Question): string | undefined {
  if (!quotes.some(saysSomething)) return "quoted nothing from the tool results";
  // What an agent wrote into its own query comes back in the result, and shows nothing.
  const results = normalForm(trustedText(shownCalls(question)));
  const invented = quotes.map(normalForm).find((it) => !results.includes(it));
  if (invented === undefined) return undefined;
  return `quoted ${JSON.stringify(truncate(invented, 200))}, which is in no tool result`;
}

export function saysSomething(quote: string): boolean {
  return (quote.match(/[\p{L}\p{N}]/gu)?.length ?? 0) >= FEWEST_LETTERS;
}

/** Spacing is no difference, whether between words or around JSON's punctuation. */
export function normalForm(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/ ?([:,{}[\]]) ?/g, "$1")
    .trim();
}
