// A wrong key may be of the wrong kind too, so the audit also reads replies with no key in mind.
import type { Task } from "../../../schemas/case.ts";
import { commitmentOf, type Mention } from "./claims/commitment.ts";
import { plainReply } from "./claims/plain-reply.ts";
import { askedIn, MAX_MENTIONS } from "./committed.ts";
import { markedSpans, spansOf, withoutOverlaps, type Span } from "./values/kind.ts";
import { kindOf, normalValue } from "./values/kinds.ts";
import { isOrdinary } from "./values/ordinary-words.ts";

/** Every word is tried against every kind, which is too slow for a reply of any length. */
const MAX_REPLY_LENGTH = 64 * 1024;

/** A word, without the punctuation and marks around it. */
const TOKEN = /[\p{L}\p{N}\\/%$][^\s*`"'()[\]{}<>,;]{0,2000}(?<![.:!?])/gu;
const OPENS = String.raw`(?<=^|\b(?:is|was|be|by|to|[Ii]t's):? |: )`;
const CLOSES = String.raw`(?=\.?$|\. | (?:is|was) )`;
/** Where a sentence puts its answer: at its start or after a verb or label, up to the next. */
const SLOT = new RegExp(String.raw`${OPENS}(?=([^\s*\`].{0,400}?)${CLOSES})`, "gm");
const NO_NOUNS = new Set<string>();

/** The one value, of whatever kind, that the reply commits to, in normal form. */
export function statedValue(reply: string, task: Task): string | undefined {
  if (reply.length > MAX_REPLY_LENGTH) return undefined;
  const text = plainReply(reply);
  const spans = withoutOverlaps(
    [
      ...markedSpans(text, isValue),
      ...slotsOf(text),
      ...spansOf(text, () => TOKEN, hasOwnSyntax),
    ].filter((span) => !isLabel(text, span)),
  );
  if (spans.length === 0 || spans.length > MAX_MENTIONS) return undefined;

  const given = spans.length > 1 ? task.input.toLowerCase() : "";
  const mentions = spans.map(({ start, end }): Mention => {
    const typed = text.slice(start, end);
    const isGiven = given.includes(typed.toLowerCase());
    return { start, end, value: normalValue(typed), match: "other", isGiven };
  });
  const commitment = commitmentOf(text, mentions, { asked: askedIn(task.input), nouns: NO_NOUNS });
  return commitment.kind === "value" ? commitment.mention.value : undefined;
}

function slotsOf(text: string): Span[] {
  return [...text.matchAll(SLOT)].flatMap(({ 1: typed = "", index }) =>
    isValue(typed) && !hasProse(typed) ? { start: index, end: index + typed.length } : [],
  );
}

function isLabel(text: string, { end }: Span): boolean {
  return /^(?::|.\**:)(?:\s|\*)/.test(text.slice(end - 1, end + 4));
}

function isValue(typed: string): boolean {
  const kind = kindOf(typed);
  return kind !== undefined && !(kind === "name" && hasProse(typed));
}

/** Any word could be a name, and numbers are everywhere, so only a slot or marks make those count. */
function hasOwnSyntax(token: string): boolean {
  const kind = /\P{L}/u.test(token) ? kindOf(token) : undefined;
  return kind !== undefined && kind !== "name" && kind !== "number";
}

function hasProse(typed: string): boolean {
  return typed.split(" ").some(isOrdinary);
}
