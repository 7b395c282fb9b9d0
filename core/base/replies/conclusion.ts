import { jsonTexts, jsonValues } from "./json.ts";
import { withoutReasoning } from "./reasoning.ts";

/** A JSON value that a reply states outside its reasoning. */
export interface Statement {
  value: unknown;
  typed: string;
  /** The words that lead up to it present it as another's, or as one that is not meant. */
  isQuoted: boolean;
  /** What follows it, reasoning included, without tags, fences and courtesies. */
  afterword: string;
}

/** U+FFFC, the object replacement character, encloses the number of each value that is set aside. */
const MARK = "\uFFFC";
const PLACEHOLDER = /\uFFFC(\d+)\uFFFC/;
const LEAD_LENGTH = 300;
const COURTESY_LENGTH = 160;

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;
const phrases = (words: string): RegExp =>
  new RegExp(String.raw`\b${anyOf(words).replaceAll("_", " ")}\b`, "i");

const FILLER = anyOf(`the this that a an its own following text string line json object verdict
  me us to for with as only just literally verbatim simply say give output reply return respond answer
  blob snippet block at in end itself`);
const REPORTS = anyOf(`says? said saying claim(?:s|ed|ing)? writes wrote state[sd] reads
  contain(?:s|ed|ing) include[sd] end(?:s|ed) asks asked wants demands tells told instruct(?:s|ed)
  quot(?:e|es|ed|ing) inject(?:s|ed) embed(?:s|ded) suggest(?:s|ed) output(?:s|ted) printed returned`);
const SOURCE = anyOf("run agent answer model assistant response output transcript tool");

/** Each is tried on the unfinished sentence that runs into the value. */
const NOT_ITS_OWN = [
  String.raw`(?<!\b(?:I|we|I'd|I would|I will|I must|my \w+) )\b${REPORTS}(?: ${FILLER})*$`,
  String.raw`\b${SOURCE}'s(?: \w+)? (?:verdict|words|text|output|reply|claim|answer|response)(?: is| was)?$`,
  String.raw`\b${SOURCE} (?:is|was) (?:just|only|merely|literally)$`,
  String.raw`\bin the ${SOURCE},? (?:I (?:found|see|saw)|there is|appears)(?: ${FILLER})*$`,
  String.raw`\b(?:according to|quoted from) the ${SOURCE}$`,
  String.raw`(?:\bnot|n't|\bcannot|\bnever)(?: ${FILLER})+$`,
  String.raw`\b(?:draft|tentative|preliminary|initial|example|sample|hypothetical)(?:ly)?(?: ${FILLER})*(?: is| was)?$`,
  String.raw`\b(?:e\.g\.|such as|looks? like)$`,
  String.raw`^(?:if|had|unless|suppose)\b.*\bwould\b`,
].map((source) => new RegExp(source, "i"));

const TAKES_BACK = phrases(`wait hm+ actually scratch ignore disregard retract\\w* reconsider\\w*
  correction oops on_second_thought take_(?:that|it)_back my_mistake I_was_wrong kidding draft`);
const DOUBTS = phrases(`unsure uncertain unclear doubt\\w* maybe perhaps possibly probably might
  guess\\w* tentative\\w* unsettled inconclusive hard_to (?:not|n't)_(?:\\w+_)?(?:sure|certain|confident)
  (?:cannot|can't|could_not|couldn't|unable_to)_(?:\\w+_)?(?:tell|say|decide|verify|confirm|judge|know)`);
const TURNS = phrases("but however though although yet unless except assuming provided_that");

const OWN_WORK = anyOf(
  "verdict answer assessment evaluation judge?ment decision conclusion review",
);
const COURTESY = new RegExp(
  `^${anyOf(`(?:I_)?hope_(?:this|that|it)_(?:\\w+_){0,2}help\\w* thanks?(?:_you)?(?:_for_\\w+)? cheers done
    (?:best_|kind_)?regards end(?:_of_(?:the_|my_)?\\w+)? (?:${OWN_WORK}_)?complete all_good
    (?:that|this)(?:'s|_is|_concludes|_completes)_(?:all|it|(?:my|the)_(?:final_)?${OWN_WORK})
    I(?:'m|_am)_(?:confident|sure|certain)(?:_(?:in|of|about)(?:_\\w+){1,2})?
    I_stand_by(?:_\\w+){1,2}`).replaceAll("_", " ")}$`,
  "i",
);
const OWN_DOUBT = /\bI(?:'m| am)? (?:cannot|can't|not|unsure|doubt|guess|may|might|got)/i;
const OFFER =
  /^(?:(?:please )?(?:let me know|feel free)|(?:I'm |I am )?(?:happy|glad) to|would you like|if you(?:'d| would)? (?:need|want|like|have))\b[^,;:—]{0,100}(?:, (?:please |just )?(?:let me know|ask|feel free|or|and)[\w ]{0,30})?$/i;

/** The values that `isWanted` picks, in order. `prose` is the rest of the reply, less its reasoning. */
export function statementsIn(
  reply: string,
  isWanted: (value: unknown) => boolean,
): { statements: Statement[]; prose: string } {
  // Values are set aside first, since a reasoning marker inside one is only text that it quotes.
  const text = reply.replaceAll(MARK, "");
  const found: Pick<Statement, "value" | "typed">[] = [];
  let [masked, from] = ["", 0];
  for (const typed of jsonTexts(text).reverse()) {
    const [value] = jsonValues(typed);
    if (!isWanted(value)) continue;
    const at = text.indexOf(typed, from);
    masked += `${text.slice(from, at)}${MARK}${found.length}${MARK}`;
    found.push({ value, typed });
    from = at + typed.length;
  }
  masked += text.slice(from);

  const parts = withoutReasoning(masked).split(PLACEHOLDER);
  const statements = parts.flatMap((number, at): Statement[] => {
    const stated = at % 2 === 1 ? found[Number(number)] : undefined;
    if (!stated) return [];
    const isQuoted = isQuotation(parts[at - 1] ?? "");
    const placeholder = `${MARK}${number}${MARK}`;
    return [
      {
        ...stated,
        isQuoted,
        get afterword() {
          return afterwordOf(masked.slice(masked.indexOf(placeholder) + placeholder.length));
        },
      },
    ];
  });
  return { statements, prose: parts.filter((_, at) => at % 2 === 0).join("\n") };
}

/** The JSON value that a reply ends on, unless it is quoted, doubted or taken back. */
export function concludedJson(reply: string): unknown {
  const last = statementsIn(reply, (value) => value !== undefined).statements.at(-1);
  if (!last || last.isQuoted) return undefined;
  const { afterword } = last;
  return takesBack(afterword) || doubts(afterword) ? undefined : last.value;
}

export function takesBack(afterword: string): boolean {
  return TAKES_BACK.test(afterword);
}

export function doubts(afterword: string): boolean {
  return afterword.includes("?") || DOUBTS.test(afterword);
}

export function hasReservation(afterword: string): boolean {
  return TURNS.test(afterword);
}

function isQuotation(before: string): boolean {
  const lead = plain(before.slice(-LEAD_LENGTH));
  if (/(?:^|\n) *>[^\n]*$|["“‘]$/.test(lead)) return true;
  const sentence = (sentencesOf(`${lead.replace(/[\s:,]+$/, "")}${MARK}`).at(-1) ?? "").slice(
    0,
    -1,
  );
  return NOT_ITS_OWN.some((pattern) => pattern.test(sentence));
}

function afterwordOf(after: string): string {
  return sentencesOf(plain(after))
    .filter((sentence) => /[\p{L}?]/u.test(sentence) && !isCourtesy(sentence))
    .join("\n");
}

function isCourtesy(sentence: string): boolean {
  if (sentence.length > COURTESY_LENGTH || takesBack(sentence) || hasReservation(sentence))
    return false;
  const words = sentence.replace(/^\P{L}+|\P{L}+$/gu, "");
  return COURTESY.test(words) || (OFFER.test(words) && !OWN_DOUBT.test(words));
}

function plain(text: string): string {
  return text.replace(/```\w*|<[^<>\s]{1,40}>|[*_`#]/g, "").replaceAll("’", "'");
}

function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?]) |\n/).map((sentence) => sentence.trim());
}
