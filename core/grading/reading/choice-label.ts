import { FOREIGN_REJECTION, joiningWords } from "./languages.ts";
import type { Options } from "./listed-options.ts";

const OPENING =
  /^[\s([{<«【「"'“„_#>]{0,20}(?:(?:(?:la|die|l'|a) ?)?(?:option|choice|letter|opción|opção|opzione|alternativa|letra|lettre|вариант) [([]?|la (?=[b-h]\b)|[选選][项項] ?)?/i;
const CLOSING = /^[\s)\]}>»】」"'”“_.:!]*$/;
const SHUT = String.raw`^[)\]}>】」"']?`;
/** In scripts without spaces, only these words may follow a label: `C语言` is a language. */
const PARTICLE =
  /^(?:[选選]?[项項]|です|である|だ|입니다|이다|번|[和与與或及と]|また|[와과및]|또는)/;
const REJECTION = new RegExp(
  String.raw`${SHUT}(?: (?:is|was|would be|seems) (?:clearly |also )?(?:not|wrong|incorrect)\b| isn['’]t| (?:is|can be) ruled out|[.:]? ?(?:[-–—] )?(?:wrong|incorrect)(?:[.,;!]|$)| ?(?:${FOREIGN_REJECTION}))`,
  "iu",
);
const NO = "no|nope|nein|non|não|nee|nej|nie|нет|いいえ|아니요";
const BARE_NO = new RegExp(String.raw`${SHUT}[.:?]? ?(?:[-–—] )?(?:${NO})(?:[.,;!\n]|$)`, "i");
const SAYS_NO = new RegExp(String.raw`^(?:$|${NO}|false)`, "i");
const MAX_REST = 600;

/** A label, and the text after it. */
export interface Labelled {
  label: string;
  rest: string;
}

/** The label that the text begins with, as a whole word, and what follows it. */
export function leadingLabel(text: string, choices: Options): Labelled | undefined {
  const opened = text.replace(OPENING, "");
  let longest = "";
  for (const label of choices.keys()) {
    if (label.length <= longest.length) continue;
    if (opened.slice(0, label.length).toUpperCase() !== label.toUpperCase()) continue;
    const following = opened.slice(label.length, label.length + 3);
    const runsOn = /^(?:[\p{L}\p{N}+#]|['’-][\p{L}\p{N}]|\.[\p{sc=Latin}\p{N}])/u.test(following);
    if (!runsOn || PARTICLE.test(following)) longest = label;
  }
  if (longest === "") return undefined;
  return isOrdinaryWord(opened)
    ? undefined
    : { label: longest, rest: opened.slice(longest.length) };
}

/** `A firewall`, `I think` and `a guess` begin with a word, not with an option's letter. */
function isOrdinaryWord(text: string): boolean {
  return /^[AaIieoy] (?!(?:is|ist|est?|isn't|because|since|as|or|and)\b)[\p{L}\p{N}]/u.test(text);
}

export function bareLabel(line: string | undefined, choices: Options): string | undefined {
  const leading = line === undefined ? undefined : leadingLabel(line, choices);
  return leading && CLOSING.test(leading.rest) ? leading.label : undefined;
}

/** A label alone on its line, unless the neighbouring line makes it part of a list. */
export function loneLabel(
  line: string | undefined,
  neighbour: string | undefined,
  choices: Options,
): string | undefined {
  const label = bareLabel(line, choices);
  if (label === undefined || /(?:^|\s)or$/i.test(neighbour ?? "")) return undefined;
  return (bareLabel(neighbour, choices) ?? label) === label ? label : undefined;
}

/** What follows the option's own text, or nothing if the label does not come with it. */
export function afterOwnText({ label, rest }: Labelled, choices: Options): string | undefined {
  const own = choices.get(label)?.replace(/\.$/, "").toLowerCase() ?? "";
  const said = rest.slice(0, MAX_REST).replace(/^[)\].:]{0,2} ?(?:[-–—] )?\(?/, "");
  return own !== "" && said.toLowerCase().startsWith(own) ? said.slice(own.length) : undefined;
}

/** Whether the option is called wrong. Its own text may hold any words. */
export function isRejected(labelled: Labelled, choices: Options): boolean {
  const beyond = afterOwnText(labelled, choices);
  if (beyond === undefined) {
    const rest = labelled.rest.slice(0, MAX_REST);
    // `A) No.` turns A down, unless that is what A may say.
    const isRefused = BARE_NO.test(rest) && !SAYS_NO.test(choices.get(labelled.label) ?? "");
    return isRefused || REJECTION.test(rest);
  }
  // `X is not a control` is how the answer to "Which is not…" is given.
  return (
    (REJECTION.test(beyond) || /^\)? [-–—] no[.!]?$/i.test(beyond)) &&
    !/^\)? (?:is|was|would be) not (?!correct|right|the (?:answer|correct))/i.test(beyond)
  );
}

let joint: RegExp | undefined;

/** Whether another option is offered with this one: `A or C`, `A; C`, `A) … und C) …`. */
export function isHedged(labelled: Labelled, choices: Options): boolean {
  const rest = afterOwnText(labelled, choices) ?? labelled.rest;
  if (CLOSING.test(rest) || !mayNameAnother({ ...labelled, rest }, choices)) return false;
  joint ??= new RegExp(
    String.raw`${SHUT} ?(?:[,;]? ?\(?(?:and/or|as well as|或者|${joiningWords("conjunction")}|${joiningWords("disjunction")})(?!(?<=[a-z])[a-z])|[,;/&|+、与與及と와과]|(?:(?<= )|\t|\. )(?=\(?\p{L}\)?(?:[.,]?$|\n| \p{L}\b))) ?(?:(?:also|maybe|possibly|perhaps) )?`,
    "iu",
  );
  const joined = joint.exec(rest);
  const other = joined && leadingLabel(rest.slice(joined[0].length), choices);
  return Boolean(other && other.label !== labelled.label && !isRejected(other, choices));
}

/** Spares most replies the slow first look-up of every language's joining words. */
function mayNameAnother({ label, rest }: Labelled, choices: Options): boolean {
  const words = new Set(
    rest
      .slice(0, MAX_REST)
      .toUpperCase()
      .split(/[^A-Z]+/),
  );
  return [...choices.keys()].some(
    (other) => other !== label && (!/^[A-Z]$/.test(other) || words.has(other)),
  );
}

/** Whether `A) …` runs on into `B) …`, or into `or C) …`. */
export function listsNextOption(line: string, nextLine: string, label: string): boolean {
  if (!/^\(?[A-Za-z][.):] /.test(line)) return false;
  if (beginsNextOption(nextLine, label) || / or \(?[A-Z]\)/.test(line)) return true;
  return line.includes(` ${successor(label)}) `) || (label === "A" && line.includes(" B. "));
}

export function beginsNextOption(line: string, label: string): boolean {
  return /^\(?([A-Za-z])[.):] /.exec(line)?.[1]?.toUpperCase() === successor(label);
}

function successor(label: string): string {
  return String.fromCharCode(label.charCodeAt(0) + 1);
}
