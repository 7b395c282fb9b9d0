import { FOREIGN_NEGATION, FOREIGN_STATEMENT } from "./languages.ts";
import { BULLET } from "./list.ts";
import { AFTERTHOUGHT, filledLines, labelledAnswer, unwrapped } from "./presentation.ts";

const MAX_LINE_LENGTH = 2000;
const LEAD_IN = new RegExp(
  String.raw`\b(?:answers?|(?:correct|right|final) \p{L}+)(?: (?:are|is)\b:?|:)|\bI(?: would|'d)? (?:choose|pick|select)\b|${FOREIGN_STATEMENT}`,
  "iu",
);
/** `The techniques used are`, which announces the answer only if the task asks for techniques. */
const NAMED =
  /^(?:the )?(?:two |three |four )?(\p{L}{3,})(?: (?:used|seen|found|observed|identified))?(?: (?:are|were)\b:?|:(?= ))/iu;
const ENDORSEMENT = /(?: are(?: both| all)? correct|です|입니다)?[.。]?$/;
const DENIAL = new RegExp(
  String.raw`\b(?:not|neither|wrong|incorrect|unlikely|exclud\w+|rul\w+ out)\b|n['’]t\b|${FOREIGN_NEGATION}`,
  "iu",
);
const LACK = /\b(?:no|never|without|except|false|lack|miss|fail|un[a-z]{2,20}ed\b)/i;
const DOUBT = new RegExp(
  String.raw`${DENIAL.source}|\b(?:no|none|never|false|except|if|whether|also)\b|\?`,
  "iu",
);
const ADDITION =
  /\b(?:also|too|as well|addition\w{0,4}|plus|possibly|maybe|perhaps|but|however)\b/i;
const SENTENCE = /(?:\s\S+\s\S*[.!:]|[。！：:])\*{0,2}$/;
const ONE_WORD_EACH = /^[^\s,;、]+(?:(?:[,;、] ?(?:and )?| and )[^\s,;、]+){0,200}$/;

/** The line in which a reply lists its answer, after an explanation or before one. Else all of it. */
export function statedList(reply: string, input: string): string {
  const text = unwrapped(labelledAnswer(reply) ?? reply);
  const lines = filledLines(text.replaceAll("**", "")).filter((line) => !/^```\w*$/.test(line));
  const listed = closingList(lines, input, text) ?? openingList(lines, input);
  return listed?.replace(ENDORSEMENT, "") ?? text;
}

function closingList(lines: readonly string[], input: string, text: string): string | undefined {
  const last = lines.at(-1) ?? "";
  if (last.length > MAX_LINE_LENGTH || BULLET.test(last)) return undefined;
  return announced(last, input) ?? (closes(last, lines.slice(0, -1), text) ? last : undefined);
}

function openingList([first = "", ...rest]: readonly string[], input: string): string | undefined {
  const isExplanation = (line: string): boolean =>
    !BULLET.test(line) && isProse(line) && !AFTERTHOUGHT.test(line) && !ADDITION.test(line);
  if (first.length > MAX_LINE_LENGTH || !rest.every(isExplanation)) return undefined;
  const listed = announced(first, input)?.trim() ?? first;
  return ONE_WORD_EACH.test(listed) && !listed.endsWith(":") ? listed : undefined;
}

/** Whether the list's heading says what the answer is not, though the task asks for nothing negative. */
export function listsRejects(reply: string, input: string): boolean {
  const [heading = ""] = filledLines((labelledAnswer(reply) ?? reply).slice(0, MAX_LINE_LENGTH));
  const sentence = heading.split(/[.!,;] /).at(-1) ?? "";
  return (
    /[:：]\**$/.test(heading) && DENIAL.test(sentence) && !DENIAL.test(input) && !LACK.test(input)
  );
}

function announced(line: string, input: string): string | undefined {
  const named = NAMED.exec(line);
  const isAskedFor =
    named?.[1] !== undefined && input.toLowerCase().includes(named[1].toLowerCase());
  const lead = LEAD_IN.exec(line) ?? (isAskedFor ? named : null);
  if (!lead) return undefined;
  const end = lead.index + lead[0].length;
  const sentence = line.slice(0, end).split(/[.!] /).at(-1) ?? "";
  return DOUBT.test(sentence) ? undefined : line.slice(end);
}

/** Whether the line is a list of its own, after nothing or after an explanation. */
function closes(line: string, earlier: readonly string[], text: string): boolean {
  const previous = earlier.at(-1);
  if (previous === undefined) return true;
  if (previous.length > MAX_LINE_LENGTH || (previous.endsWith(":") && DOUBT.test(previous)))
    return false;
  if (!earlier.every(isProse)) return false;
  const isTerse = ONE_WORD_EACH.test(line);
  // After bullets, a closing word or sentence is more often a courtesy.
  if (earlier.some((one) => BULLET.test(one))) return isTerse && /[,;、\d]/.test(line);
  return (
    isTerse ||
    (/\n\r?\n[^\n]*$/.test(text.slice(-MAX_LINE_LENGTH)) && !SENTENCE.test(line.slice(-80)))
  );
}

/** A heading, a sentence, or several words that are no list. */
function isProse(line: string): boolean {
  const end = line.slice(-80);
  return line.startsWith("#") || SENTENCE.test(end) || /[^\s,;](?: [^\s,;]+){3}/.test(end);
}
