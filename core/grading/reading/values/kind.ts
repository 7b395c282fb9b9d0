export interface Span {
  readonly start: number;
  readonly end: number;
}

/** What a reply is searched for. */
export interface Sought {
  readonly key: string;
  /** The words of the question, in lower case. */
  readonly asked: ReadonlySet<string>;
}

/** One kind of thing that a question can ask for. */
export interface Kind {
  /** What people call it, as alternatives of a regular expression. */
  readonly nouns: string;
  /** Whether the text, from end to end, is such a value. */
  is(text: string): boolean;
  /** The whole values in a text. They may overlap, and then the longest counts. */
  find(text: string, sought: Sought): Span[];
  /** One spelling for equal values, with as much detail as the key has. */
  normal(typed: string, key: string): string;
  /** Whether a value that differs from the key may yet mean it. Both are in normal form. */
  resembles?(value: string, key: string): boolean;
  /** The part of a key in which letter case can matter. */
  casedPart?(key: string): string;
  /** A different value that contains the key or closely resembles it. */
  nearMiss(key: string): string;
}

/** Scripts without spaces are left out, so that a value amid Chinese text is still whole. */
export const LETTERS = String.raw`\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}\d_`;
export const STARTS = `(?<![${LETTERS}@]|[${LETTERS}][.-])`;
export const ENDS = `(?![${LETTERS}@]|[.-][${LETTERS}])`;

/** Unicode classes are slow to parse, and most commands need none of these expressions. */
export type Lazy = () => RegExp;

export function lazy(pattern: string, flags = "giu"): Lazy {
  let made: RegExp | undefined;
  return () => (made ??= new RegExp(pattern, flags));
}

/** Matches the pattern only where it is not a piece of a longer value. */
export function whole(pattern: string, flags = "giu"): Lazy {
  return lazy(`${STARTS}(?:${pattern})${ENDS}`, flags);
}

export function entire(pattern: string, flags = "iu"): Lazy {
  return lazy(`^(?:${pattern})$`, flags);
}

export function spansOf(
  text: string,
  pattern: Lazy,
  accepts: (typed: string, start: number) => boolean = () => true,
): Span[] {
  const spans: Span[] = [];
  for (const { 0: typed, index } of text.matchAll(pattern())) {
    if (accepts(typed, index)) spans.push({ start: index, end: index + typed.length });
  }
  return spans;
}

/** A pattern for these words, however they are spaced. */
export function literal(words: string): string {
  return words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, String.raw`\s{1,8}`);
}

const MARKED = /`([^`\n]{1,2000})`|\*\*([^*`\n]{1,2000})\*\*|"([^"`\n]{1,2000})"/g;

/** What stands in code marks, bold or quotes, which show where a value with spaces ends. */
export function markedSpans(text: string, accepts: (typed: string) => boolean): Span[] {
  return [...text.matchAll(MARKED)].flatMap(({ 0: marked, 1: code, 2: bold, 3: quoted, index }) => {
    const typed = code ?? bold ?? quoted ?? "";
    const start = index + (marked.length - typed.length) / 2;
    return accepts(typed) ? [{ start, end: start + typed.length }] : [];
  });
}

/** In order, and of two that overlap, the earlier or else the longer. */
export function withoutOverlaps<Found extends Span>(spans: readonly Found[]): Found[] {
  const kept: Found[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.start >= (kept.at(-1)?.end ?? 0)) kept.push(span);
  }
  return kept;
}

export function textBefore(text: string, position: number, length: number): string {
  return text.slice(Math.max(0, position - length), position);
}

/** The text with its last digit one higher, or with a digit added if it has none. */
export function withOtherDigit(text: string): string {
  const at = text.search(/\d\D*$/);
  if (at < 0) return `${text}2`;
  return text.slice(0, at) + String((Number(text[at]) + 1) % 10) + text.slice(at + 1);
}
