import { type Span, textBefore } from "../values/kind.ts";

/** Stands for a value in the text around another, so that its dots and words are not read. */
export const VALUE = "\ue000";
const REACH = 400;

const MARKS = /[*`"]|(?<!\w)'|'(?!\w)/g;
const BULLET = /^[ >]*(?:[-+•*]|\d{1,3}[.)]) +/;
const SENTENCE_END = /(?<=[.!?。][*"')]{0,3})(?<!\b(?:e\.g|i\.e|vs|etc|approx)\.) +/;
const JOINER =
  /^(?: ?\([^()]{0,60}\))? ?(?:([,;])|[/&|]|,? ?\(?(?:(or|and\/or|vs\.?|versus)|and|nor|as well as)(?: (?:maybe|possibly|perhaps|else|even|also|alternatively))?,?) ?$/i;

/** A value, or several that are listed together, with the words around it. All in lower case. */
export interface Passage<Found extends Span> {
  values: Found[];
  /** They are joined by `or`. */
  areAlternatives: boolean;
  /** The sentence so far. For a value that stands first and by itself, what introduced the line. */
  before: string;
  /** The rest of the sentence, and the next one if that holds no value. */
  after: string;
  /** The heading above it. */
  heading: string;
  /** The heading, or the line ending in a colon, that introduces its paragraph or list. */
  leadIn: string;
  isBold: boolean;
  isStruck: boolean;
  /** Its line holds nothing else. */
  isAlone: boolean;
  isBullet: boolean;
}

type Group<Found extends Span> = Pick<Passage<Found>, "values" | "areAlternatives">;

/** The passages in order, and the reply's lines with each passage's values replaced by VALUE. */
export function passagesOf<Found extends Span>(
  text: string,
  found: readonly Found[],
): { passages: Passage<Found>[]; lines: string[] } {
  const groups = grouped(text, found);
  const passages: Passage<Found>[] = [];
  const lines: string[] = [];
  let [heading, leadIn, isLeadUsed] = ["", "", false];
  for (const typed of masked(text, groups).split("\n")) {
    const isBullet = BULLET.test(typed);
    const body = typed.replace(BULLET, "");
    const line = plain(body).trim();
    if (line === "") continue;
    if (isLeadUsed && !isBullet) leadIn = "";
    lines.push(line);
    const isAlone = /^\W*$/.test(line) && line.split(VALUE).length === 2;
    for (const place of placesIn(body)) {
      const group = groups[passages.length];
      const isIntroduced =
        place.opensLine && !/\w/.test(place.before) && !/^ [a-z]/.test(place.after);
      const before = isIntroduced ? `${leadIn} ` : place.before;
      if (group) passages.push({ ...group, ...place, before, heading, leadIn, isAlone, isBullet });
    }
    const isHeading =
      !line.includes(VALUE) && /^(?:#{1,6} |\*\*[^*]{1,60}\*\*:?$)/.test(body.trim());
    if (isHeading) heading = line.slice(0, REACH);
    isLeadUsed = !isHeading && !/(?::|\bis|\bwas)$/.test(line.slice(-5));
    if (!isLeadUsed)
      leadIn = `${line.slice(-REACH).split(SENTENCE_END).at(-1) ?? ""}:`.replace(/::$/, ":");
  }
  return { passages, lines };
}

function plain(text: string): string {
  return text
    .replace(MARKS, "")
    .replace(/^[ #>]+/, "")
    .replace(/[ \t]+/g, " ")
    .toLowerCase();
}

function grouped<Found extends Span>(text: string, found: readonly Found[]): Group<Found>[] {
  const groups: Group<Found>[] = [];
  for (const value of found) {
    const group = groups.at(-1);
    const end = group?.values.at(-1)?.end ?? -Infinity;
    const gap = value.start - end < 100 ? text.slice(end, value.start).replace(MARKS, "") : "";
    const [joiner, comma, or] = JOINER.exec(gap) ?? [];
    // In `A, B is…` and `A and B was…`, B begins a clause of its own.
    const next = text.slice(value.end, value.end + 20).replace(MARKS, "");
    const clause = comma ? /^ (?!or |and )\w/ : /^ (?:is|was|has|also|appears)\b/;
    const isOwnClause = or === undefined && group?.values.length === 1 && clause.test(next);
    if (group && joiner !== undefined && !isOwnClause) {
      group.values.push(value);
      group.areAlternatives ||= or !== undefined;
    } else groups.push({ values: [value], areAlternatives: false });
  }
  return groups;
}

function masked(text: string, groups: readonly Group<Span>[]): string {
  const pieces: string[] = [];
  let end = 0;
  for (const { values } of groups) {
    pieces.push(text.slice(end, values[0]?.start));
    end = values.at(-1)?.end ?? end;
  }
  return [...pieces, text.slice(end)].map((piece) => piece.replaceAll(VALUE, " ")).join(VALUE);
}

type Place = Pick<Passage<Span>, "before" | "after" | "isBold" | "isStruck"> & {
  opensLine: boolean;
};

function placesIn(line: string): Place[] {
  if (!line.includes(VALUE)) return [];
  const places: Place[] = [];
  const sentences = line.split(SENTENCE_END);
  let [isBold, isStruck] = [false, false];
  for (const [at, sentence] of sentences.entries()) {
    const next = sentences[at + 1] ?? "";
    const sequel = next.includes(VALUE) ? "" : ` ${next.slice(0, REACH)}`;
    for (const { 0: mark, index } of sentence.matchAll(/\*\*|~~|\ue000/g)) {
      if (mark === "**") isBold = !isBold;
      else if (mark === "~~") isStruck = !isStruck;
      else {
        const before = plain(textBefore(sentence, index, REACH));
        const after = plain(VALUE + sentence.slice(index + 1, index + REACH) + sequel)
          .slice(1)
          .trimEnd();
        places.push({ before, after, isBold, isStruck, opensLine: at === 0 });
      }
    }
  }
  return places;
}
