export const MAX_WORDS = 5000;

/** The question and the form of the answer come last in a prompt, so its end is kept. */
const WORDS_KEPT_AT_END = 200;
const CUT_MARK = "[…]";

/** A prompt that is too long loses words from its context, and no other character changes. */
export function withinWordLimit(prompt: string): string {
  const starts = Array.from(prompt.matchAll(/\S+/g), ({ index }) => index);
  if (starts.length <= MAX_WORDS) return prompt;
  const beginning = prompt.slice(0, starts[MAX_WORDS - WORDS_KEPT_AT_END - 1]);
  return `${beginning}${CUT_MARK} ${prompt.slice(starts.at(-WORDS_KEPT_AT_END))}`;
}
