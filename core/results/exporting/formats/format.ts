import type { ResultRow } from "../../../../schemas/export.ts";
import type { CriterionGrade } from "../../../../schemas/criterion-grade.ts";
import type { Grade } from "../../../../schemas/grade.ts";
import type { Report } from "../../../../schemas/report.ts";
import { truncate } from "../../../base/values.ts";
import { unicodeEscape } from "../../../base/data.ts";

export type Summary = Pick<
  Report,
  | "dataset"
  | "hash"
  | "provisional"
  | "pin"
  | "judge"
  | "cases"
  | "rounds"
  | "variants"
  | "wrongTruths"
  | "heldBack"
>;

export type Format = (summary: Summary, rows: AsyncIterable<ResultRow>) => AsyncIterable<string>;

/** Control characters, direction marks, half surrogate pairs, and the two that XML also forbids. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Cs}\u202A-\u202E\u2066-\u2069\uFFFE\uFFFF]/gu;

/** At most `length` characters, with what cannot be printed spelled out. */
export function printable(text: string, length: number): string {
  const spelled = truncate(text, length)
    .replaceAll("\r\n", "\n")
    .replace(UNPRINTABLE, unicodeEscape);
  return truncate(spelled, length);
}

export function characterReference(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}

export function titleOf({ dataset, pin, provisional }: Summary): string {
  return `${dataset}${pin ? ` v${pin.version}` : ""}${provisional ? " (provisional)" : ""}`;
}

export function answerOf(grades: readonly Grade[]): string {
  return grades.flatMap(({ answer }) => answer ?? []).join("; ");
}

/** The grades that kept a run from passing. */
export function unmet(grades: readonly CriterionGrade[]): CriterionGrade[] {
  return grades.filter(({ outcome }) => outcome === "fail" || outcome === "unsettled");
}

/** Why a run did not pass, criterion by criterion. */
export function reasonOf(grades: readonly CriterionGrade[]): string {
  return unmet(grades)
    .map(({ criterion, outcome, reason }) => `${criterion}: ${reason ?? `${outcome}.`}`)
    .join(" ");
}
