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
  for (const style of MARKER_STYLES) {
    const markers = lastAlphabeticalRun(input.matchAll(style));
    if (markers.length === 0) continue;
    return new Map(
      markers.map((marker, position) => {
        const text = input.slice(marker.index + marker[0].length, markers[position + 1]?.index);
        return [letterAt(position), optionText(text)];
      }),
    );
  }
  return new Map();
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
