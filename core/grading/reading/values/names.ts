import { oncePer } from "../../../base/values.ts";
import { file, hasFileExtension } from "./files.ts";
import {
  ENDS,
  type Kind,
  lazy,
  LETTERS,
  literal,
  markedSpans,
  type Sought,
  type Span,
  spansOf,
  STARTS,
  textBefore,
  whole,
  withoutOverlaps,
} from "./kind.ts";
import { domain, isPrivateName } from "./network.ts";
import { isOrdinary } from "./ordinary-words.ts";

// Accounts, hosts and other names have no syntax. A word is one by where it stands.

const MAX_WORDS = 6;
const NOUNS = {
  account:
    "account|accountname|user|username|upn|identity|principal|person|individual|employee|who",
  host: "host|hostname|device|devicename|machine|computer|server|workstation|endpoint|controller",
  name: "service|tool|malware|family|group|actor|process|application|app|task|rule|protocol|table|column|field|country|city",
};
type Sort = keyof typeof NOUNS;
const SORTS = Object.entries(NOUNS).map(([sort, nouns]) => ({
  sort: sort as Sort,
  noun: new RegExp(`^(?:${nouns})s?$`, "i"),
}));

const PART = `[${LETTERS}]{1,64}`;
const DOTTED = `${PART}(?:[.-]${PART}){0,20}`;
const SUFFIX = String.raw`\$?(?:@${DOTTED})?`;
const WORD = lazy(
  String.raw`${STARTS}(?<![\\/]|\w['])(?:(?:NT AUTHORITY|NT SERVICE|${DOTTED})\\{1,2}|\\\\)?${DOTTED}${SUFFIX}${ENDS}(?![\\/]\w|:[\\/]|'t)`,
);
const TITLE = String.raw`\p{Lu}(?:'\p{Lu})?(?:\p{Ll}{1,30}(?:-?\p{Lu}\p{Ll}{1,30})?)?\d{0,4}`;
const TITLES = whole(`${TITLE}(?: ${TITLE}){1,5}${SUFFIX}`, "gu");
const OTHER_SYNTAX =
  /^[\d._-]+[a-z]{0,2}$|^\d{4}-\d\d-|^(?:s|cve|cwe)-\d|^t\d{4}|^[0-9a-f-]{24,}$|^.$|^[ei]\.[ge]$/i;

const MARKS = /[*`"']/g;
const ANSWER_NOUNS = "answer|name|result|value|culprit|attacker|one|it|that|conclusion|correction";
const LINK =
  /(?:\b(?:is|was|be|are|were|it's|named|called|namely)|[:=→—])(?: (?:not|either|\w+ly|most likely|the|maybe|perhaps))*\s*$/i;
const AGENT =
  /\b(?:by|as|under|not|but|than|instead of|(?:points?|traced|belongs?|attributed|say|go with|guess)(?: to)?) $/i;
const PLACE = /\b(?:on|from|to|at) $/i;
const LINE_START = /(?:^|\n)[ >]*(?:[-+•]|\d{1,3}[.)])? *$/;
const JOINER = /^(?:,? (?:or|and|nor|vs\.?)(?: (?:maybe|possibly|perhaps))? |[,;] ?| \/ )$/i;

interface Word extends Span {
  typed: string;
  /** The rest of its sentence, without marks. */
  before: string;
  after: string;
  isMarked: boolean;
}

function named(sort: Sort, is: Kind["is"]): Kind {
  return {
    nouns: `${NOUNS[sort]}|name`,
    is,
    find: (text, sought) => findNames(text, sought, sort),
    normal: (typed, key) => normalName(typed, key, sort),
    resembles,
    nearMiss: (key) =>
      sort === "host" ? key.replace(/^[^.]*/, "$&2") : key.replace(/\$?$/, "2$&"),
  };
}

export const account = named("account", (text) =>
  /^(?:(?:NT \w+|[\w.-]+)\\{1,2}[\p{L}\d_.-]+\$?|[\w-]+\$)$/u.test(text),
);
export const host = named(
  "host",
  (text) => isPrivateName(text) || /^(?=.*\d)[a-z][a-z\d]*(?:-[a-z\d]+)+$/i.test(text),
);
export const name = named(
  "name",
  (text) =>
    /[\p{L}\p{N}]/u.test(text) && text.split(" ").length <= MAX_WORDS && !/[:?!] /.test(text),
);

/** Whether the question wants an account or a host, by the first thing that it names. */
export function sortAskedFor(asked: ReadonlySet<string>): Sort | undefined {
  return [...asked].map(sortOf).find((sort) => sort !== undefined);
}

function sortOf(word: string | undefined): Sort | undefined {
  return SORTS.find(({ noun }) => noun.test(word ?? ""))?.sort;
}

function normalName(typed: string, key: string, sort: Sort): string {
  const [ours, theirs] = [qualified(typed, sort), qualified(key, sort)];
  if (theirs.realm === undefined) return ours.own;
  // CORP is short for corp.example.
  const isSameRealm = (ours.realm ?? theirs.realm).split(".")[0] === theirs.realm.split(".")[0];
  if (sort === "host") return `${ours.own}.${ours.realm ?? theirs.realm}`;
  return `${isSameRealm ? theirs.realm : ours.realm}\\${ours.own}`;
}

function qualified(typed: string, sort: Sort): { own: string; realm?: string } {
  const text = typed
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/^\\+|^the /, "");
  const [first = "", second] = text.split(/\\+|@/);
  if (second !== undefined) {
    return text.includes("@") ? { own: first, realm: second } : { own: second, realm: first };
  }
  if (sort === "account") return { own: text };
  const [label = "", ...rest] = text.split(".");
  const isFull = domain.is(text) && (rest.length > 1 || isPrivateName(text));
  if (isFull) return { own: label, realm: rest.join(".") };
  return { own: text.replace(sort === "host" ? /\$$/ : /\.exe$/, "") };
}

/** The same letters, or some of the same words: `Nina` for `Nina Park`. */
function resembles(value: string, key: string): boolean {
  const letters = (text: string): string => text.replace(/^local ?(?=system$)|[ ._-]/g, "");
  const within = (part: string, all: string): boolean => ` ${all} `.includes(` ${part} `);
  return letters(value) === letters(key) || within(value, key) || within(key, value);
}

function findNames(text: string, sought: Sought, sort: Sort): Span[] {
  const { key } = sought;
  const normalKey = normalName(key, key, sort);
  const normalOf = oncePer((typed: string) => normalName(typed, key, sort));
  const isKey = ({ typed }: Word): boolean => normalOf(typed) === normalKey;
  const words = candidates(text, key).filter((word) =>
    isKey(word) ? !isCommonNoun(word, key) : couldBeName(word, sort),
  );
  const kept = new Set(words.filter((word) => isKey(word) || standsAsName(word, sought, sort)));
  const keyLabels = new Set(words.filter(isKey).map(labelOf));
  for (const word of words) {
    // What stands under the same label as the key, as in a table's column, is a name too.
    const label = labelOf(word);
    if (label !== undefined && keyLabels.has(label)) kept.add(word);
  }
  keepJoined(text, words, kept);
  // `Nina Park (npark)` names one person twice.
  const isAlias = (word: Word, other: Word | undefined): boolean =>
    other !== undefined &&
    isKey(other) &&
    word.typed.includes(" ") !== other.typed.includes(" ") &&
    /^ \((?:\w+:? ){0,2}$/.test(between(text, word, other));
  return words.filter(
    (word, at) => kept.has(word) && !isAlias(word, words[at - 1]) && !isAlias(word, words[at + 1]),
  );
}

/** Every word, run of capitalised words and spelling of the key. */
function candidates(text: string, key: string): Word[] {
  const spelled = spansOf(text, whole(String.raw`(?<![\\/])${literal(key)}${SUFFIX}(?![\\/]\w)`));
  const keyStarts = key.includes(" ") ? spelled : [];
  const endsOfKey = new Map(keyStarts.map(({ start, end }) => [end, start]));
  // A title may stand before a name, as in `Administrator Emma Clark`.
  const titles = spansOf(text, TITLES)
    .filter(({ end }) => !endsOfKey.has(end))
    .flatMap((span) => withoutOrdinaryEnds(text, span));
  const isPhrase = (typed: string): boolean =>
    key.includes(" ") &&
    /^[\p{L}\d -]+$/u.test(typed) &&
    name.is(typed) &&
    !typed.split(" ").some(isOrdinary);
  const spans = [...spelled, ...titles, ...markedSpans(text, isPhrase), ...spansOf(text, WORD)];
  return withoutOverlaps(spans).map(({ start, end }) => {
    const [before, after] = [textBefore(text, start, 200), text.slice(end, end + 60)];
    return {
      start,
      end,
      typed: text.slice(start, end),
      before,
      after: after.replace(MARKS, ""),
      isMarked: /[*`"']/.test(before.at(-1) ?? "") && /^[.,]?[*`"']/.test(after),
    };
  });
}

function withoutOrdinaryEnds(text: string, { start, end }: Span): Span[] {
  const words = text.slice(start, end).split(" ");
  const isOwn = (word: string): boolean => !isOrdinary(word);
  const [first, last] = [words.findIndex(isOwn), words.findLastIndex(isOwn)];
  if (first === last) return [];
  const lengthOf = (count: number): number => words.slice(0, count).join(" ").length;
  return [{ start: start + lengthOf(first) + Math.sign(first), end: start + lengthOf(last + 1) }];
}

function labelOf(word: Word): string | undefined {
  return /(?:^|\n|· )([^\n·:]{1,40}): $/.exec(plainBefore(word))?.[1];
}

function plainBefore({ before }: Word): string {
  return before.replace(MARKS, "");
}

/** `the system was rebooted` does not name the account SYSTEM. */
function isCommonNoun(word: Word, key: string): boolean {
  const { typed, after, isMarked } = word;
  if (isMarked || typed === key || !/^\p{L}\p{Ll}+$/u.test(typed) || !/\p{Lu}{2}/u.test(key))
    return false;
  if (sortOf(/^ (\w+)/.exec(after)?.[1]) === "account") return false;
  const before = plainBefore(word);
  const isPlaced = LINK.test(before) || AGENT.test(before) || LINE_START.test(before);
  return !isPlaced || /\bthe $/i.test(before) || !endsPhrase(after);
}

function couldBeName(word: Word, sort: Sort): boolean {
  const { typed, after } = word;
  if (isOrdinary(typed) || sortOf(typed) || OTHER_SYNTAX.test(typed) || after.startsWith(":"))
    return false;
  if (hasFileExtension(typed)) return sort === "name";
  if (sort === "host" && /\w[\\@]/.test(typed)) return false;
  if (
    sort === "account" &&
    (domain.is(typed) || (file.is(typed) && /\..*\./.test(typed) && !typed.includes("@")))
  )
    return false;
  const cue =
    sortOf(/(\w+)(?: ?name)?:? $/i.exec(plainBefore(word).slice(-40))?.[1]) ??
    sortOf(/^ (\w+)/.exec(after)?.[1]);
  return cue === undefined || cue === sort;
}

function standsAsName(word: Word, { key, asked }: Sought, sort: Sort): boolean {
  const { typed, after, isMarked } = word;
  const before = plainBefore(word);
  const near = before.slice(-60);
  const isTopic = (text: string): boolean =>
    (text.toLowerCase().match(/[a-z]+/g) ?? []).some(
      (one) =>
        sortOf(one) === sort ||
        ANSWER_NOUNS.split("|").includes(one) ||
        (sort === "name" && asked.has(one) && !isOrdinary(one)),
    );
  const isAlike = shapeOf(typed) === shapeOf(key);
  const isWhole = isMarked || endsPhrase(after) || shapeOf(typed) !== "plain";
  const sentence =
    before
      .trimEnd()
      .split(/[.!?] |\n/)
      .at(-1) ?? "";
  if (LINK.test(near) && isWhole && isTopic(sentence)) return true;
  if (
    LINE_START.test(near) &&
    /^\.? *(?:\n|$)/.test(after) &&
    (isAlike || word.start < 4 || !/[#*]/.test(word.before.slice(-3)))
  )
    return true;
  if (/^ (?:is|was) (?:the|my|our|responsible)\b/.test(after) && isTopic(after)) return true;
  if (typed.includes("@") || hasFileExtension(typed)) return false;
  if (sortOf(/(\w+) $/.exec(near)?.[1]) === sort && (isAlike || isWhole)) return true;
  if (!isAlike) return typed.toLowerCase().includes(key.toLowerCase());
  const opensSentence = /(?:^|\n|[.!?;,] )(?:- )?$/.test(near) && /^ [a-z]/.test(after);
  return (
    isMarked ||
    /[\d\\_ ]/.test(typed) ||
    typed.toLowerCase().startsWith(key.toLowerCase().split("-")[0] ?? "") ||
    (opensSentence &&
      !/^\p{Lu}\p{Ll}+$/u.test(typed) &&
      isOrdinary(/\w+/.exec(after)?.[0] ?? "")) ||
    (isWhole && (AGENT.test(near) || (sort === "host" && PLACE.test(near) && endsPhrase(after))))
  );
}

function endsPhrase(after: string): boolean {
  return !/^ (?!(?:and|or|but|on|in|at|as|from|with|which|who|that|because|since|based|according|per|via|using|is|was|not|rather|instead|account|user|host)\b)\w/.test(
    after,
  );
}

function shapeOf(typed: string): "words" | "dashed" | "camel" | "title" | "plain" {
  const own = typed.replace(/^.*\\|@.*$/g, "");
  if (own.includes(" ")) return "words";
  if (own.split(".", 1)[0]?.includes("-")) return "dashed";
  if (/\p{Ll}\p{Lu}/u.test(own)) return "camel";
  return /^\p{Lu}\p{Ll}+$/u.test(own) ? "title" : "plain";
}

function between(text: string, one: Span, other: Span): string {
  const [left, right] = one.start < other.start ? [one, other] : [other, one];
  return text.slice(left.end, Math.min(right.start, left.end + 40)).replace(MARKS, "");
}

/** What is listed together with a name is a name too. */
function keepJoined(text: string, words: readonly Word[], kept: Set<Word>): void {
  for (const ordered of [words, words.toReversed()]) {
    for (const [at, word] of ordered.entries()) {
      const neighbour = ordered[at - 1];
      if (!neighbour || !kept.has(neighbour)) continue;
      const joiner = between(text, word, neighbour);
      const last = word.start > neighbour.start ? word : neighbour;
      const isList = /[a-z]/.test(joiner)
        ? last === neighbour ||
          endsPhrase(last.after) ||
          /or/.test(joiner) ||
          /^ (?:were|are|both)/.test(last.after)
        : endsPhrase(last.after) && !/^ (?:is|was)/.test(last.after);
      if (JOINER.test(joiner) && isList) kept.add(word);
    }
  }
}
