import { isUtf8 } from "node:buffer";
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
 * So too of UTF-16, whose parts would lack its byte-order mark.
 */
export function changingPart(
  path: string,
  original: Buffer,
  cases: readonly PlacedCase[],
  changes: (placed: PlacedCase) => boolean,
): FilePart {
  if (caseFileFormat(path) !== "jsonl" || !isUtf8(original))
    return { bytes: original, cases, linesBefore: 0, fileWith: (rewritten) => rewritten };

  const first = cases[cases.findIndex(changes) - 1]?.line ?? 1;
  const last = cases[cases.findLastIndex(changes) + 1]?.line ?? Infinity;
  const start = afterLines(original, 0, first - 1);
  const end = afterLines(original, start, last - first + 1);
  return {
    bytes: original.subarray(start, end),
    cases: cases.filter(({ line }) => line >= first && line <= last),
    linesBefore: first - 1,
    fileWith: (rewritten) =>
      Buffer.concat([original.subarray(0, start), rewritten, original.subarray(end)]),
  };
}

function afterLines(bytes: Buffer, start: number, lines: number): number {
  let offset = start;
  for (let line = 0; line < lines && offset < bytes.length; line++)
    offset = bytes.indexOf("\n", offset) + 1 || bytes.length;
  return offset;
}
