import { decodeText, encodeLike } from "../../base/workspace.ts";
import { caseFileFormat, type PlacedCase } from "../../dataset/cases.ts";

/** Whole lines of a case file, which can be read and edited as a file of their own. */
export interface FilePart {
  bytes: Buffer;
  cases: readonly PlacedCase[];
  linesBefore: number;
  /** The whole file, with this in the part's place. */
  fileWith: (rewritten: Buffer) => Buffer;
}

/**
 * Of JSON Lines, the lines from the case before the first that changes to the case after the last,
 * since a dropped case is placed by its neighbours. Of YAML, where anchors reach far, all.
 */
export function changingPart(
  path: string,
  original: Buffer,
  cases: readonly PlacedCase[],
  changes: (placed: PlacedCase) => boolean,
): FilePart {
  if (caseFileFormat(path) !== "jsonl")
    return { bytes: original, cases, linesBefore: 0, fileWith: (rewritten) => rewritten };

  const first = cases[cases.findIndex(changes) - 1]?.line ?? 1;
  const last = cases[cases.findLastIndex(changes) + 1]?.line ?? Infinity;
  const text = decodeText(original) ?? "";
  const start = afterLines(text, 0, first - 1);
  const end = afterLines(text, start, last - first + 1);
  return {
    bytes: encodeLike(original, text.slice(start, end)),
    cases: cases.filter(({ line }) => line >= first && line <= last),
    linesBefore: first - 1,
    fileWith: (rewritten) =>
      encodeLike(original, text.slice(0, start) + (decodeText(rewritten) ?? "") + text.slice(end)),
  };
}

function afterLines(text: string, start: number, lines: number): number {
  let offset = start;
  for (let line = 0; line < lines && offset < text.length; line++)
    offset = text.indexOf("\n", offset) + 1 || text.length;
  return offset;
}
