import { toolResults, valuesIn } from "../backing/tool-results.ts";
import { spells } from "../backing/unreplayed.ts";
import { truncate } from "../../base/values.ts";
import { shownCalls, type Question } from "./prompt.ts";

/** Anything shorter occurs in nearly every result. */
const FEWEST_LETTERS = 4;

/** Why these quotes cannot carry a pass on an evidence criterion, if they cannot. */
export function quoteProblem(quotes: readonly string[], question: Question): string | undefined {
  if (!quotes.some(saysSomething)) return "quoted nothing from the tool results";
  const calls = toolResults(shownCalls(question)).map(({ asked, written, result }) => ({
    own: `${asked}\n${written}`,
    // As it was recorded, and then each of its values without JSON's escapes.
    text: normalForm([JSON.stringify(result), ...valuesIn(result)].join("\n")),
  }));
  const holding = (quote: string): typeof calls => calls.filter(({ text }) => text.includes(quote));
  const invented = quotes.map(normalForm).find((quote) => holding(quote).length === 0);
  if (invented !== undefined)
    return `quoted ${JSON.stringify(truncate(invented, 200))}, which is in no tool result`;
  // What an agent wrote into its own query may come back in the result, and then shows nothing.
  const isNew = (quote: string): boolean =>
    holding(quote).some(({ own }) => !spells(own, quote.replace(/"[^"]*":/g, "")));
  if (quotes.filter(saysSomething).map(normalForm).some(isNew)) return undefined;
  return "quoted only what is in no tool result but those of calls that passed it in";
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
