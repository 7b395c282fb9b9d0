import { isUtf8 } from "node:buffer";
import { decodeText } from "../../base/workspace.ts";

const NEWLINE = 10;
const BYTE_ORDER_MARK = Buffer.from("\uFEFF");

/** The lines of a file, kept as bytes: as one text, a large file would be held twice. */
export interface Lines {
  utf8: Buffer;
  /** Where each line begins, and then where the last one ends. */
  starts: number[];
}

/** Nothing if the file is not Unicode. */
export function linesOf(bytes: Buffer): Lines | undefined {
  const converted = isUtf8(bytes) ? bytes : decodeText(bytes);
  if (converted === undefined) return undefined;
  const utf8 = typeof converted === "string" ? Buffer.from(converted) : converted;
  const isMarked = utf8.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK);
  const starts = [isMarked ? BYTE_ORDER_MARK.length : 0];
  for (let end = 0; (end = utf8.indexOf(NEWLINE, end) + 1) > 0;) starts.push(end);
  starts.push(utf8.length);
  return { utf8, starts };
}

export function countOf({ starts }: Lines): number {
  return starts.length - 1;
}

/** Without its line break. `at` counts from 0. */
export function lineAt({ utf8, starts }: Lines, at: number): string {
  const line = utf8.toString("utf8", starts[at], starts[at + 1]);
  return line.endsWith("\n") ? line.slice(0, line.endsWith("\r\n") ? -2 : -1) : line;
}

/** How many lines two files begin with alike, and how many of the others they end with alike. */
export function commonEnds(left: Lines, right: Lines): { head: number; tail: number } {
  const [ownCount, theirCount] = [countOf(left), countOf(right)];
  const areAlike = (own: number, theirs: number, lines: number): boolean =>
    bytesOf(left, own, lines).equals(bytesOf(right, theirs, lines));
  const most = Math.min(ownCount, theirCount);
  const head = longestRun(most, (from, to) => areAlike(from, from, to - from));
  const tail = longestRun(most - head, (from, to) =>
    areAlike(ownCount - to, theirCount - to, to - from),
  );
  return { head, tail };
}

function bytesOf({ utf8, starts }: Lines, first: number, lines: number): Buffer {
  return utf8.subarray(starts[first], starts[first + lines]);
}

/** By bisection, how far from 0 `holds` does, which is asked about a whole stretch at a time. */
function longestRun(most: number, holds: (from: number, to: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (holds(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
