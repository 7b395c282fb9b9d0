import { isNode } from "yaml";

/** Text to put in place of the characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

export function applySplices(text: string, splices: readonly Splice[]): string {
  let [result, copied] = ["", 0];
  for (const splice of splices.toSorted((left, right) => left.start - right.start)) {
    result += text.slice(copied, splice.start) + splice.text;
    copied = splice.end;
  }
  return result + text.slice(copied);
}

/** Where a YAML node's value lies, without the white space that a block ends in. */
export function spanOf(text: string, node: unknown): { start: number; end: number } {
  const [start = 0, valueEnd = 0] = (isNode(node) ? node.range : undefined) ?? [];
  return { start, end: start + text.slice(start, valueEnd).trimEnd().length };
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset of the line break that ends this line. */
export function lineEnd(text: string, offset: number): number {
  const lineBreak = /\r?\n|$/g;
  lineBreak.lastIndex = offset;
  return lineBreak.exec(text)?.index ?? text.length;
}

/** The start of the line that holds the dash of a block list's item. */
export function itemStart(text: string, item: unknown): number {
  let start = lineStart(text, spanOf(text, item).start);
  while (start > 0 && !/^ *-(\s|$)/.test(text.slice(start, lineEnd(text, start))))
    start = lineStart(text, start - 1);
  return start;
}
