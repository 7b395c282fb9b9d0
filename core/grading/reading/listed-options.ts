import { filledLines } from "./presentation.ts";

/** The valid labels, each with the text that the task gives it, if any. */
export type Options = ReadonlyMap<string, string>;

// Most trusted first: prose is full of initials such as `A. Smith`, but few begin a line.
const MARKER_STYLES = [
  /^[ \t*-]{0,8}\(?([A-Z])[.):]\*{0,2}(?=\s|$)/gm,
  /(?<!\S)\(?([A-Z])\)(?=\s|$)/g,
  /(?<!\S)([A-Z])[.:](?=\s|$)/g,
  /^[ \t*-]{0,8}\(?([a-z])[.)](?=\s|$)/gm,
];

/** The options that a task lists as A, B, C…, on their own lines or run together. Maybe none. */
export function listedOptions(input: string): Options {
  return new Map(listedPassages(input).map((text, at) => [letterAt(at), optionText(text)]));
}

/** The labels of the other options that read like this one, but for case, spacing and Unicode form. */
export function optionsAlike(input: string, label: string): string[] {
  const options = listedPassages(input).map((passage) => filledLines(passage).map(folded));
  const place = options.findIndex((_, at) => letterAt(at) === label);
  return options.flatMap((_, at) => {
    if (place < 0 || at === place) return [];
    const [earlier = [], later = []] = [options[Math.min(at, place)], options[Math.max(at, place)]];
    // Whatever else the task has to say follows its last option.
    const own = Math.max(at, place) === options.length - 1 ? later.slice(0, earlier.length) : later;
    return earlier.length > 0 && earlier.join("") === own.join("") ? letterAt(at) : [];
  });
}

function folded(line: string): string {
  const plain = optionText(line).normalize("NFKC").toUpperCase().toLowerCase();
  return plain.replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "");
}

/** What follows each option's label, up to the next label or the task's end. */
function listedPassages(input: string): string[] {
  for (const style of MARKER_STYLES) {
    const markers = lastAlphabeticalRun(input.matchAll(style));
    if (markers.length === 0) continue;
    return markers.map((marker, position) =>
      input.slice(marker.index + marker[0].length, markers[position + 1]?.index),
    );
  }
  return [];
}

/** The last run, because worked examples and numbered statements come before the options. */
function lastAlphabeticalRun(markers: Iterable<RegExpExecArray>): RegExpExecArray[] {
  let last: RegExpExecArray[] = [];
  let run: RegExpExecArray[] = [];
  for (const marker of markers) {
    const letter = marker[1]?.toUpperCase();
    if (letter === "A") run = [marker];
    else if (letter === letterAt(run.length)) run.push(marker);
    if (run.length >= 2 && (run.length >= last.length || !citesEarlier(run, last))) last = run;
  }
  return last;
}

/** `D) Both A) and B)` cites options from within an option; it begins no new list. */
function citesEarlier(run: RegExpExecArray[], earlier: RegExpExecArray[]): boolean {
  const [first] = run;
  return (
    first !== undefined && !first.input.slice(earlier.at(-1)?.index, first.index + 1).includes("\n")
  );
}

function letterAt(position: number): string {
  return String.fromCharCode("A".charCodeAt(0) + position);
}

function optionText(text: string): string {
  const [paragraph = ""] = text.split(/\n\r?\n/, 1);
  const [line = ""] = paragraph.trim().split("\n", 1);
  return line.replace(/,(?: or)?$/, "").trim();
}
