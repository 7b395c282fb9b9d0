import { quote } from "../../../base/values.ts";
import { columnKey, isMissingValue, parseAmount, textOf, type Row } from "../../../base/reading.ts";
import type { Source } from "../../../dataset/editing.ts";
import type { ImportRunsOptions } from "../options.ts";

/** One variant's output in a row. */
export interface Answer {
  variant: string;
  family?: string;
  round: number;
  output: string;
  costUsd?: number;
  seconds?: number;
}

/** A way to lay out answers in a file. */
export interface Form {
  /** Every column that it reads by name, and those of them that the file must have. */
  columns: string[];
  required: string[];
  answersIn(row: Row, source: Source, caseColumn: string | undefined): Answer[];
}

const MAX_ROUND = 1_000_000;
const CASE_CONTENT =
  /^(gt|groundtruth|expected|key|label|target|(correct)?answer|input|prompt|question)$/;

export function longForm(options: ImportRunsOptions): Form {
  const { outputColumn = "output", variant: fallback } = options;
  return {
    columns: ["variant", outputColumn, "family", "round", "costUsd", "seconds"],
    required: fallback === undefined ? ["variant", outputColumn] : [outputColumn],
    answersIn(row, source) {
      const variant = filledText(row, "variant") ?? fallback ?? "";
      const output = row.cells.text(outputColumn);
      if (output === undefined) source.reject(row.line, `this row has no ${quote(outputColumn)}`);
      const answer = {
        variant,
        family: filledText(row, "family"),
        round: roundOf(row, source, options),
        output: output ?? "",
        costUsd: amountOf(row, "costUsd", source),
        seconds: amountOf(row, "seconds", source),
      };
      return output === undefined ? [] : [answer];
    },
  };
}

export function wideForm(options: ImportRunsOptions): Form {
  const { ignore = [] } = options;
  return {
    columns: ["round", ...ignore],
    required: [...ignore],
    answersIn(row, source, caseColumn = "") {
      const { names, values } = row.cells;
      const round = roundOf(row, source, options);
      // A column with no name is a spreadsheet's margin or a data frame's index.
      const others = new Set(["", "round", caseColumn, ...ignore].map(columnKey));
      return names.flatMap((name, index) => {
        if (others.has(columnKey(name))) return [];
        if (names.indexOf(name) < index) source.reject(row.line, `two columns are ${quote(name)}`);
        const value = values[index];
        return [{ variant: name.trim(), round, output: value ? textOf(value) : "" }];
      });
    },
  };
}

/** A column of keys that is taken for a variant would score 100%, and side with every wrong key. */
export function suspectColumnNotes(variants: Iterable<string>): string[] {
  return [...variants]
    .filter((name) => CASE_CONTENT.test(columnKey(name)))
    .map((name) => `${quote(name)} was taken as a variant. If it is none, it needed --ignore.`);
}

function filledText({ cells }: Row, column: string): string | undefined {
  const text = cells.text(column)?.trim();
  return text === "" ? undefined : text;
}

function roundOf(row: Row, source: Source, { round = 1 }: ImportRunsOptions): number {
  const text = filledText(row, "round") ?? String(round);
  const value = /^\d+([.,]0{1,2})?$/.test(text) ? parseInt(text, 10) : 0;
  if (value >= 1 && value <= MAX_ROUND) return value;
  source.reject(row.line, `the round must be a whole number from 1, not ${quote(text)}`);
  return 0;
}

function amountOf(row: Row, column: string, source: Source): number | undefined {
  const text = filledText(row, column);
  if (text === undefined || isMissingValue(text)) return undefined;
  const amount = parseAmount(text);
  if (amount !== undefined) return amount;
  source.reject(row.line, `${column} must be a number such as 1250 or 0.25, not ${quote(text)}`);
  return undefined;
}
