import {
  afterOwnText,
  bareLabel,
  beginsNextOption,
  isHedged,
  isRejected,
  type Labelled,
  leadingLabel,
  listsNextOption,
  loneLabel,
} from "./choice-label.ts";
import { FOREIGN_NEGATION, FOREIGN_STATEMENT, plainForms } from "./languages.ts";
import type { Options } from "./listed-options.ts";
import { normalText } from "./normal-form.ts";
import { AFTERTHOUGHT, filledLines, unwrapped, withBoxesJoined } from "./presentation.ts";

const MAX_QUOTE_LENGTH = 500;
const MAX_STATEMENTS = 20;
const HEADING = new RegExp(
  String.raw`^[ #]{0,8}(?:(?:final )?(?:answer|verdict) ?:|(?:${FOREIGN_STATEMENT})(?<=:))$`,
  "iu",
);
const MARKUP = /[*$`]|\\(?:text(?:bf)?|math(?:rm|bf))(?=\{)|\\[()[\]]|<\/?(?:b|strong|em|code)>/g;
const STATEMENT = new RegExp(
  String.raw`\b(?:(?:answer|verdict|(?:correct|best|right|final|my) (?:option|choice))(?<!(?:wrong|incorrect) \w{1,7})["']?(?: (?:is|would be|must be|should be)\b ?:?| ?[:=→]| [-–—]>?)|I(?: would|'d| will)? (?:choose|pick|select|go with)\b)|<answer>|\\boxed\b|${FOREIGN_STATEMENT}`,
  "giu",
);
const EMPHASIS =
  /^\s*(?:(?:most )?(?:clear|definite|obvious|certain|like|probab|sure|undoubted|simp|actual)ly|therefore|thus|indeed|of course|eindeutig|also|daher|donc|clairement|claramente),? /i;
const ENDORSEMENT =
  /(?<![\w'])([A-Z])(?<!(?:\b(?:n?or|and|if|whether)|[A-Z][,/]) ?\(?.)\)? (?:is (?:the )?(?:correct|right|best)|ist (?:richtig|korrekt)|es(?:t)? (?:la )?correct[aeo]?)\b/g;
const LONE_LETTER = /(?<=\p{L}[,:]? )(?<!\bnot )([A-Z])(?=[ .,!\n]|$)/gu;
const MARKER =
  /(?<!\S)(?<!\bnot |nything but )\(?([A-Z])\)|^\(?([A-Za-z])[.):](?!\S)|^([A-Z]) [-–—(]/gm;
const NEGATION = new RegExp(
  String.raw`\b(?:not|no|never|neither|cannot|whether|if|unsure)\b|n['’]t\b|${FOREIGN_NEGATION}`,
  "u",
);

/** The one choice that a reply commits to. The rules are tried from most to least explicit. */
export function readChoice(reply: string, choices: Options): string | undefined {
  const whole = bareLabel(reply.trim(), choices);
  if (whole !== undefined) return whole;

  const text = plainText(reply);
  const lines = filledLines(text);
  const last = loneLabel(lines.at(-1), lines.at(-2), choices);
  if (last !== undefined) return last;

  for (const statement of [...text.matchAll(STATEMENT)].slice(-MAX_STATEMENTS).reverse()) {
    const end = statement.index + statement[0].length;
    const stated = text.slice(end, end + MAX_QUOTE_LENGTH);
    const label =
      statedLabel(stated, choices) ?? statedLabel(stated.replace(EMPHASIS, ""), choices);
    if (label !== undefined) return label;
    // `Answer: unsure` withdraws what came before; `this answer is based on` is only prose.
    const isHeading = HEADING.test(text.slice(text.lastIndexOf("\n", statement.index) + 1, end));
    if (isHeading || leadingLabel(stated, choices)) return undefined;
  }

  return (
    loneLabel(lines[0], lines[1], choices) ??
    quotedOption(text, choices) ??
    sole(labelsMatching(text, ENDORSEMENT, choices)) ??
    markedLabel(lines, choices) ??
    mentionedWord(text, choices)
  );
}

function plainText(text: string): string {
  return withBoxesJoined(plainForms(text))
    .replace(MARKUP, "")
    .replaceAll("。", ". ")
    .replaceAll("，", ", ");
}

/** The choice that follows `Answer:`, unless it is one of several or is being ruled out. */
function statedLabel(stated: string, choices: Options): string | undefined {
  const [line = "", next = ""] = filledLines(stated);
  const quoted = quotedOption(line, choices);
  const leading = leadingLabel(stated, choices);
  if (!leading) return quoted;
  if (next.search(AFTERTHOUGHT) === 0 && namesRival({ ...leading, rest: next }, choices)) {
    return undefined;
  }
  if (bareLabel(line, choices) && !loneLabel(line, next, choices)) return undefined;
  if (quoted === leading.label) {
    const isList =
      beginsNextOption(next, quoted) || (quotedOption(next, choices) ?? quoted) !== quoted;
    return isList ? undefined : quoted;
  }
  if (isHedged(leading, choices) || isRejected(leading, choices)) return undefined;
  const onItsLine = { ...leading, rest: leading.rest.split("\n", 1)[0] ?? "" };
  if (AFTERTHOUGHT.test(line) && namesRival(onItsLine, choices)) return undefined;
  return listsNextOption(line, next, leading.label) ? undefined : leading.label;
}

/** The option whose text is all that was said, with or without its letter. */
function quotedOption(text: string, choices: Options): string | undefined {
  if (text.length > MAX_QUOTE_LENGTH) return undefined;
  const plain = (words: string): string => normalText(unwrapped(plainText(words)), false);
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
function markedLabel(lines: string[], choices: Options): string | undefined {
  const [first = "", second = ""] = lines;
  const labels = labelsMatching(lines.join("\n"), MARKER, choices);
  const leading = leadingLabel(first, choices);
  if (!leading) return sole(labels);
  if (isHedged(leading, choices) || listsNextOption(first, second, leading.label)) return undefined;
  // An answer and then a review of every option names that answer twice; a list names each once.
  const isReviewed = labels[0] === leading.label && labels.lastIndexOf(leading.label) > 0;
  if (isReviewed) return leading.label;
  // Without the option's own text, `A) …` may as well begin its dismissal, in any language.
  const whole = { label: leading.label, rest: [leading.rest, ...lines.slice(1)].join("\n") };
  const isInOwnWords = !bareLabel(first, choices) && afterOwnText(leading, choices) === undefined;
  if (isInOwnWords && labels.includes(leading.label) && namesRival(whole, choices))
    return undefined;
  const isExplained = /^(?:,? (?:because|since|as)\b|\. )/.test(leading.rest);
  return sole(isExplained && !isRejected(leading, choices) ? [leading.label, ...labels] : labels);
}

/** Whether the words after a label name another of the task's options, without ruling it out. */
function namesRival({ label, rest }: Labelled, choices: Options): boolean {
  return labelsMatching(rest.slice(0, MAX_QUOTE_LENGTH), LONE_LETTER, choices).some(
    (other) => other !== label && choices.get(other) !== "",
  );
}

/** The valid labels that an expression captures, apart from those that the text rules out. */
function labelsMatching(text: string, expression: RegExp, choices: Options): string[] {
  return [...text.matchAll(expression)]
    .map((match) => ({
      label: (match[1] ?? match[2] ?? match[3] ?? "").toUpperCase(),
      rest: text.slice(match.index + match[0].length),
    }))
    .filter((marked) => choices.has(marked.label) && !isRejected(marked, choices))
    .map(({ label }) => label);
}

/** Where choices are words: the only one that the reply mentions, if its sentence affirms it. */
function mentionedWord(text: string, choices: Options): string | undefined {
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
