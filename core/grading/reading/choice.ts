import type { Options } from "./listed-options.ts";
import { normalText } from "./normal-form.ts";
import { filledLines, lastMatch, unwrapped } from "./presentation.ts";

/** The valid labels, each with its option's text where the task gives one. */
type Choices = Options;

const MAX_QUOTE_LENGTH = 500;
const MARKUP = /[*$`]|\\(?:text(?:bf)?|math(?:rm|bf))(?=\{)|\\[()[\]]/g;
const STATEMENT =
  /(?<!(?:wrong|incorrect) )\b(?:(?:answer|verdict|(?:correct|best|right|final|my) (?:option|choice))["']?(?: (?:is|would be)\b ?:?| ?[:=]| -)|I(?: would|'d| will)? (?:choose|pick|select|go with)\b)|<answer>|\\boxed\b/gi;
const OPENING = /^[\s([{"'“_#>]{0,20}(?:(?:option|choice|letter) [([]?)?/i;
const CLOSING = /^[\s)\]}"'”_.:!]*$/;
const ALTERNATIVE = /^[)\]]? ?(?:,? ?(?:and\/or|or|and)\b|[,/&|]) ?(?:maybe |possibly |perhaps )?/i;
const REJECTION = /^[)\]]? (?:is|was|would be) (?:not|wrong|incorrect)\b|^[)\]]? isn't/i;
const ENDORSEMENT = /(?<![\w'])([A-Z])\)? is (?:the )?(?:correct|right|best)\b/g;
const MARKER = /(?<!\S)(?<!\bnot )\(?([A-Z])\)|^\(?([A-Za-z])[.):](?!\S)|^([A-Z]) [-–—(]/gm;
const NEGATION = /\b(?:not|no|non|never|neither|cannot|whether|if|unsure)\b|n['’]t\b/;

/** The one choice that a reply commits to. The rules are tried from most to least explicit. */
export function readChoice(reply: string, choices: Choices): string | undefined {
  const whole = bareLabel(reply.trim(), choices);
  if (whole !== undefined) return whole;

  const text = reply.replace(MARKUP, "");
  const lines = filledLines(text);
  const last = loneLabel(lines.at(-1), lines.at(-2), choices);
  if (last !== undefined) return last;

  const statement = lastMatch(text, STATEMENT);
  if (statement) {
    const stated = text.slice(statement.index + statement[0].length);
    // A label such as `Answer:` is final even when no choice follows; `the answer is` may be prose.
    const label = statedLabel(stated, choices);
    if (label !== undefined) return label;
    if (statement[0].endsWith(":") || leadingLabel(stated, choices)) return undefined;
  }

  return (
    loneLabel(lines[0], lines[1], choices) ??
    quotedOption(text, choices) ??
    sole(labelsMatching(text, ENDORSEMENT, choices)) ??
    markedLabel(lines, choices) ??
    mentionedWord(text, choices)
  );
}

/** The label that the text begins with, as a whole word, and what follows it. */
function leadingLabel(text: string, choices: Choices): { label: string; rest: string } | undefined {
  const opened = text.replace(OPENING, "");
  let longest = "";
  for (const label of choices.keys()) {
    if (label.length <= longest.length) continue;
    if (opened.slice(0, label.length).toUpperCase() !== label.toUpperCase()) continue;
    const following = opened.slice(label.length, label.length + 2);
    if (!/^(?:[\p{L}\p{N}+#]|['’.-][\p{L}\p{N}])/u.test(following)) longest = label;
  }
  if (longest === "") return undefined;
  return isOrdinaryWord(opened)
    ? undefined
    : { label: longest, rest: opened.slice(longest.length) };
}

/** `A firewall`, `I think` and `a guess` begin with a word, not with an option's letter. */
function isOrdinaryWord(text: string): boolean {
  return /^[AaIi] (?!(?:is|isn't|because|since|as|or|and)\b)[\p{L}\p{N}]/u.test(text);
}

function bareLabel(line: string | undefined, choices: Choices): string | undefined {
  const leading = line === undefined ? undefined : leadingLabel(line, choices);
  return leading && CLOSING.test(leading.rest) ? leading.label : undefined;
}

/** A label alone on its line, unless the neighbouring line makes it part of a list. */
function loneLabel(
  line: string | undefined,
  neighbour: string | undefined,
  choices: Choices,
): string | undefined {
  const label = bareLabel(line, choices);
  if (label === undefined || neighbour?.toLowerCase() === "or") return undefined;
  return (bareLabel(neighbour, choices) ?? label) === label ? label : undefined;
}

/** The choice that follows `Answer:`, unless it is one of several or is being ruled out. */
function statedLabel(stated: string, choices: Choices): string | undefined {
  const [line = "", next = ""] = filledLines(stated);
  const quoted = quotedOption(line, choices);
  const leading = leadingLabel(stated, choices);
  if (!leading) return quoted;
  if (quoted === leading.label) return quoted;
  if (isHedged(leading, choices) || REJECTION.test(leading.rest)) return undefined;
  return listsNextOption(line, next, leading.label) ? undefined : leading.label;
}

function isHedged({ label, rest }: { label: string; rest: string }, choices: Choices): boolean {
  const joint = ALTERNATIVE.exec(rest);
  const other = joint && leadingLabel(rest.slice(joint[0].length), choices);
  return Boolean(other && other.label !== label && !REJECTION.test(other.rest));
}

/** Whether `A) …` runs on into `B) …`, or into `or C) …`. */
function listsNextOption(line: string, nextLine: string, label: string): boolean {
  if (!/^\(?[A-Za-z][.):] /.test(line)) return false;
  const successor = String.fromCharCode(label.charCodeAt(0) + 1);
  const following = /^\(?([A-Za-z])[.):] /.exec(nextLine)?.[1]?.toUpperCase();
  if (following === successor || / or \(?[A-Z]\)/.test(line)) return true;
  return line.includes(` ${successor}) `) || (label === "A" && line.includes(" B. "));
}

/** The option whose text is all that was said, with or without its letter. */
function quotedOption(text: string, choices: Choices): string | undefined {
  if (text.length > MAX_QUOTE_LENGTH) return undefined;
  const plain = (words: string): string => normalText(unwrapped(words.replace(MARKUP, "")), false);
  const said = plain(text);
  const marker = /^\(?([a-z])[.):] /.exec(said);
  const quoting = [...choices].filter(([label, option]) => {
    if (option === "") return false;
    const isMarked = marker?.[1] === label.toLowerCase();
    return plain(option) === (isMarked ? said.slice(marker[0].length) : said);
  });
  return sole(quoting.map(([label]) => label));
}

/** The only option written as `C)`, `(C)` or, at the start of a line, `C.`. */
function markedLabel(lines: string[], choices: Choices): string | undefined {
  const [first = "", second = ""] = lines;
  const labels = labelsMatching(lines.join("\n"), MARKER, choices);
  const leading = leadingLabel(first, choices);
  if (!leading) return sole(labels);
  if (isHedged(leading, choices) || listsNextOption(first, second, leading.label)) return undefined;
  // An answer and then a review of every option names that answer twice; a list names each once.
  const isReviewed = labels[0] === leading.label && labels.lastIndexOf(leading.label) > 0;
  if (isReviewed) return leading.label;
  const isExplained = /^(?:,? (?:because|since|as)\b|\. )/.test(leading.rest);
  return sole(isExplained ? [leading.label, ...labels] : labels);
}

/** The valid labels that an expression captures, apart from those that the text rules out. */
function labelsMatching(text: string, expression: RegExp, choices: Choices): string[] {
  return [...text.matchAll(expression)]
    .filter((match) => !REJECTION.test(text.slice(match.index + match[0].length)))
    .map((match) => (match[1] ?? match[2] ?? match[3] ?? "").toUpperCase())
    .filter((label) => choices.has(label));
}

/** Where choices are words: the only one that the reply mentions, if its sentence affirms it. */
function mentionedWord(text: string, choices: Choices): string | undefined {
  const words = (phrase: string): string =>
    ` ${phrase.toLowerCase().replace(/[^\p{L}\p{N}'’]+/gu, " ")} `;
  const labels = [...choices.keys()].filter((label) => /\p{L}{2}/u.test(label));
  if (labels.length === 0) return undefined;
  const sentences = text.split(/[.!\n]/).map((typed) => ({ typed, words: words(typed) }));
  const mentions = labels.flatMap((label) => {
    const wanted = words(label);
    return sentences
      .filter((sentence) => sentence.words.includes(wanted))
      .map(({ typed, words }) =>
        typed.includes("?") || NEGATION.test(words.replace(wanted, " ")) || wanted === " no "
          ? undefined
          : label,
      );
  });
  return sole(mentions);
}

function sole<Value>(values: Value[]): Value | undefined {
  return values.every((value) => value === values[0]) ? values[0] : undefined;
}
