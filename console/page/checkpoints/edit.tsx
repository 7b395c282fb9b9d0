import type { ReactNode } from "react";
import { visible } from "../components/index.ts";

const WORDS_AROUND = 12;

interface Props {
  before: string | null;
  after: string | null;
}

/** The stretch of words that differs, with a little of what surrounds it. */
export function Edit({ before, after }: Props): ReactNode {
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const start = sharedLength(old, now);
  const end = sharedLength(old.slice(start).reverse(), now.slice(start).reverse());
  const middle = (words: string[]): string => words.slice(start, words.length - end).join("");
  const lead = now.slice(Math.max(0, start - WORDS_AROUND), start).join("");
  const tail = now.slice(now.length - end, now.length - end + WORDS_AROUND).join("");
  return (
    <div className="plain-text checkpoint-edit">
      {start > WORDS_AROUND && "…"}
      {lead}
      {middle(old) && <del>{middle(old)}</del>}
      {middle(now) && <ins>{middle(now)}</ins>}
      {tail}
      {end > WORDS_AROUND && "…"}
    </div>
  );
}

function wordsOf(text: string | null): string[] {
  return visible(text ?? "").match(/\S+\s*|\s+/g) ?? [];
}

function sharedLength(left: string[], right: string[]): number {
  const firstDifference = left.findIndex((word, at) => word !== right[at]);
  return firstDifference === -1 ? left.length : firstDifference;
}
