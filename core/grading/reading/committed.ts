import type { Task } from "../../../schemas/case.ts";
import { unique } from "../../base/values.ts";
import { isAbstention } from "./abstention.ts";
import { type Commitment, commitmentOf, type Mention } from "./claims/commitment.ts";
import { plainReply } from "./claims/plain-reply.ts";
import { recordsIn } from "./claims/records.ts";
import { wordsOf } from "./claims/stance.ts";
import { labelledAnswer } from "./presentation.ts";
import { withoutOverlaps } from "./values/kind.ts";
import { type KeyPart, kindOf, normalValue, partsOf, plainCharacters } from "./values/kinds.ts";
import { isOrdinary } from "./values/ordinary-words.ts";

export const MAX_MENTIONS = 2000;
const MAX_QUESTION_LENGTH = 2000;
const ASKS =
  /\b(?:what|which|who|whose|when|where|how|identify|name|give|provide|find|determine)\b/i;

export interface Reading {
  /** Whether the reply commits to a key, to something else or to nothing, or code cannot tell. */
  result: "right" | "wrong" | "unanswered" | "unclear";
  /** The one value that it commits to, in normal form. */
  value?: string;
  reason?: string;
}

const TOO_MANY: Reading = {
  result: "unclear",
  reason: `The reply names over ${MAX_MENTIONS} values.`,
};

interface Asking {
  task: string;
  asked: ReadonlySet<string>;
}

/** The keys in the normal form of a reading's value. */
export function normalValues(keys: readonly string[], task: Task): string[] {
  const asked = askedIn(task.input);
  return keys.map((key) =>
    partsOf(key, asked)
      .map(({ normal }) => normal)
      .join(", "),
  );
}

export function readShortAnswer(reply: string, keys: readonly string[], task: Task): Reading {
  const asking = { task: plainCharacters(task.input), asked: askedIn(task.input) };
  const text = plainReply(reply);
  const parted = keys.map((key) => partsOf(key, asking.asked));
  const singles = parted.filter((parts) => parts.length === 1).flat();
  const readings = [
    ...(singles.length > 0 ? [readValue(text, singles, [], asking)] : []),
    ...parted.filter((parts) => parts.length > 1).map((parts) => readParts(text, parts, asking)),
  ];
  const [best] = (["right", "unclear", "wrong", "unanswered"] as const).flatMap((result) =>
    readings.filter((reading) => reading.result === result),
  );
  if (best && (best.result !== "unanswered" || best.reason !== undefined)) return best;
  if (text.trim() === "" || isAbstention(reply)) return { result: "unanswered" };
  if (singles.some(({ kindName }) => kindName === undefined)) {
    return { result: "unclear", reason: "The key is prose, and the reply words it differently." };
  }
  return bareAnswer(text);
}

/** The words of the task's last question, from the word that asks, and then those before it. */
export function askedIn(input: string): Set<string> {
  const sentences = input.split(/(?<=[.?!])\s+|\n/);
  const question =
    sentences.findLast((sentence) => sentence.endsWith("?")) ??
    sentences.findLast((sentence) => ASKS.test(sentence)) ??
    input;
  const text = question.slice(-MAX_QUESTION_LENGTH);
  const start = Math.max(0, text.search(ASKS));
  const spaced = `${text.slice(start)} ${text}`;
  return new Set(wordsOf(`${spaced} ${spaced.replace(/(?<=[a-z])(?=[A-Z])/g, " ")}`));
}

/** A reply that is one value of another kind is wrong, and still an answer. */
function bareAnswer(text: string): Reading {
  const answer = (labelledAnswer(text) ?? text).trim();
  const kind = answer.includes("\n") ? undefined : kindOf(answer);
  const isValue =
    kind !== undefined &&
    (kind !== "name" || !wordsOf(answer).some(isOrdinary)) &&
    kind !== "several values";
  return isValue ? { result: "wrong", value: normalValue(answer) } : { result: "unanswered" };
}

/** `accepted` are alternatives. `siblings` are the other values of a key that holds several. */
function readValue(
  text: string,
  accepted: KeyPart[],
  siblings: KeyPart[],
  asking: Asking,
): Reading {
  const mentions = mentionsIn(text, accepted, siblings, asking);
  if (mentions.length === 0) return { result: "unanswered" };
  if (mentions.length > MAX_MENTIONS) return TOO_MANY;
  const nouns = nounsOf(accepted);
  return readingOf(commitmentOf(text, mentions, { asked: asking.asked, nouns }));
}

function mentionsIn(
  text: string,
  accepted: KeyPart[],
  siblings: KeyPart[],
  { task, asked }: Asking,
): Mention[] {
  const keys = new Set(accepted.map(({ normal }) => normal));
  const mentions = accepted.flatMap(({ key, kind, normal }) => {
    const valuesIn = (source: string): (Mention & { typed: string })[] =>
      withoutOverlaps(kind.find(source, { key, asked }))
        .slice(0, MAX_MENTIONS + 1)
        .map(({ start, end }) => {
          const typed = source.slice(start, end);
          return {
            start,
            end,
            typed,
            value: kind.normal(typed, key),
            match: "other",
            isGiven: false,
          };
        });
    const found = valuesIn(text);
    const given = new Set(found.length > 1 ? valuesIn(task).map(({ value }) => value) : []);
    const taskWords = new Set(found.length > 1 ? wordsOf(task) : []);
    const cased = kind.casedPart?.(key) ?? "";
    const matchOf = (typed: string, value: string): Mention["match"] => {
      if (keys.has(value))
        return value === normal && /[A-Z]/.test(cased) && !typed.includes(cased) ? "close" : "key";
      if (siblings.some((sibling) => sibling.normal === value)) return "sibling";
      return kind.resembles?.(value, normal) ? "close" : "other";
    };
    // Where the task names the key too, it lists the options, and the others are true rivals.
    const isGiven = (value: string): boolean =>
      !given.has(normal) && value !== normal && (given.has(value) || taskWords.has(value));
    return found.map(({ start, end, typed, value }) => ({
      start,
      end,
      value,
      match: matchOf(typed, value),
      isGiven: isGiven(value),
    }));
  });
  return withoutOverlaps(
    mentions.toSorted((a, b) => Number(b.match === "key") - Number(a.match === "key")),
  );
}

function readingOf(commitment: Commitment): Reading {
  const mayBeKey = ({ match }: Mention): boolean => match === "key" || match === "close";
  switch (commitment.kind) {
    case "value": {
      const { match, value } = commitment.mention;
      if (match !== "close") return { result: match === "key" ? "right" : "wrong", value };
      return {
        result: "unclear",
        value,
        reason: "The answer is close to the key, and may mean the same.",
      };
    }
    case "rivals":
      return {
        result: "unanswered",
        reason: `The reply does not choose between ${listed(commitment.among)}.`,
      };
    case "unclear":
      return commitment.among.some(mayBeKey)
        ? {
            result: "unclear",
            reason: `The reply names ${listed(commitment.among)}, and its answer is not clear.`,
          }
        : {
            result: "unanswered",
            reason: "The reply gives no one answer, and does not offer the key.",
          };
    case "none":
      return commitment.denied.some(mayBeKey)
        ? { result: "unanswered", reason: "The reply denies the key." }
        : { result: "unanswered" };
  }
}

function listed(mentions: readonly Mention[]): string {
  const values = unique(mentions.map(({ value }) => JSON.stringify(value.slice(0, 80))));
  return [...values.slice(0, 3), ...(values.length > 3 ? ["others"] : [])].join(" and ");
}

/** A key of several values is read as one where the reply writes them side by side. */
function readParts(reply: string, parts: KeyPart[], asking: Asking): Reading {
  const text = reply.replace(/(?<=[^\s_])__(?=[^\s_])/g, " · ");
  const found = parts.map((part) => mentionsIn(text, [part], [], asking));
  if (found.some(({ length }) => length > MAX_MENTIONS)) return TOO_MANY;
  const records = recordsIn(text, parts, found);
  if (!records.some(({ isComplete }) => isComplete)) return readScattered(text, parts, asking);
  const nouns = new Set([...nounsOf(parts), ...asking.asked]);
  return readingOf(commitmentOf(text, records, { asked: asking.asked, nouns }));
}

function nounsOf(parts: readonly KeyPart[]): Set<string> {
  return new Set(parts.flatMap(({ kind }) => kind.nouns.split("|")));
}

/** Every value must be right. A reply that gives only some may have given all that was asked. */
function readScattered(text: string, parts: KeyPart[], asking: Asking): Reading {
  const readings = parts.map((part) => {
    const siblings = parts.filter((other) => other !== part);
    return readValue(withoutSiblings(text, part, siblings, asking), [part], siblings, asking);
  });
  const values = readings.flatMap(({ value }) => value ?? []);
  const value = values.length === parts.length ? values.join(", ") : undefined;
  if (readings.every(({ result }) => result === "right")) return { result: "right", value };
  if (readings.some(({ result }) => result === "wrong"))
    return { result: "wrong", value: value ?? values.join(", ") };
  const refusal = readings.find(
    ({ result, reason }) => result === "unanswered" && reason !== undefined,
  );
  if (refusal || readings.every(({ result }) => result === "unanswered"))
    return refusal ?? { result: "unanswered" };
  return { result: "unclear", reason: "The reply does not clearly give every value of the key." };
}

/** Hides the key's values of other kinds, so that a number in its command line is no rival. */
function withoutSiblings(text: string, part: KeyPart, siblings: KeyPart[], asking: Asking): string {
  const others = siblings.filter(({ kind }) => kind !== part.kind);
  const own = mentionsIn(text, [part], [], asking);
  const hidden = mentionsIn(text, others, [], asking).filter(
    ({ match, start, end }) =>
      match === "key" &&
      !own.some((one) => one.start <= start && end <= one.end && one.end - one.start > end - start),
  );
  let shown = "";
  for (const { start, end } of hidden)
    shown += text.slice(shown.length, start) + "·".repeat(end - start);
  return shown + text.slice(shown.length);
}
