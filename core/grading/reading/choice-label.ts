import type { Options } from "./listed-options.ts";

const OPENING = /^[\s([{"'“_#>]{0,20}(?:(?:option|choice|letter) [([]?)?/i;
const CLOSING = /^[\s)\]}"'”_.:!]*$/;
const ALTERNATIVE = /^[)\]]? ?(?:,? ?(?:and\/or|or|and)\b|[,/&|]) ?(?:maybe |possibly |perhaps )?/i;
export const REJECTION = /^[)\]]? (?:is|was|would be) (?:not|wrong|incorrect)\b|^[)\]]? isn't/i;

/** The label that the text begins with, as a whole word, and what follows it. */
export function leadingLabel(
  text: string,
  choices: Options,
): { label: string; rest: string } | undefined {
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

export function isHedged(
  { label, rest }: { label: string; rest: string },
  choices: Options,
): boolean {
  const joint = ALTERNATIVE.exec(rest);
  const other = joint && leadingLabel(rest.slice(joint[0].length), choices);
  return Boolean(other && other.label !== label && !REJECTION.test(other.rest));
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
