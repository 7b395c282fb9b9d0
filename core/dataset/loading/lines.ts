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
  const isAlike = (one: number, other: number): boolean =>
    left.utf8.compare(
      right.utf8,
      right.starts[other],
      right.starts[other + 1],
      left.starts[one],
      left.starts[one + 1],
    ) === 0;
  const most = Math.min(countOf(left), countOf(right));
  let [head, tail] = [0, 0];
  while (head < most && isAlike(head, head)) head++;
  while (head + tail < most && isAlike(countOf(left) - 1 - tail, countOf(right) - 1 - tail)) tail++;
  return { head, tail };
}
