import { extname } from "node:path";
import type { ResultsFormat } from "../../../schemas/export.ts";
import { GroundsealError } from "../../base/errors.ts";
import { openForGrading } from "../../grading/grades/open-for-grading.ts";
import type { ReportOptions } from "../scores/report.ts";
import { scoreDataset } from "../scores/score.ts";
import { sum } from "../../base/system/collections.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { csv } from "./formats/csv.ts";
import type { Format } from "./formats/format.ts";
import { jsonl } from "./formats/jsonl.ts";
import { junit } from "./formats/junit.ts";
import { markdown } from "./formats/markdown.ts";
import { resultRows } from "./result-rows.ts";
import { readingOnce } from "../../base/workspace/read-once.ts";

const FORMATS: Record<ResultsFormat, Format> = { csv, jsonl, markdown, junit };

const ENDINGS: Record<string, ResultsFormat> = {
  ".csv": "csv",
  ".jsonl": "jsonl",
  ".ndjson": "jsonl",
  ".md": "markdown",
  ".markdown": "markdown",
  ".xml": "junit",
};

export interface ResultsExport {
  dataset: string;
  format: ResultsFormat;
  provisional: boolean;
  runs: number;
  /** Made as it is read, so keep the workspace open until then. */
  text: AsyncIterable<string>;
}

/** Verifies and grades as `report` does, so a refusal comes before any text. */
export async function exportResults(
  opened: Workspace,
  reference: string,
  { format, ...options }: ReportOptions & { format: ResultsFormat },
): Promise<ResultsExport> {
  const workspace = readingOnce(opened);
  const dataset = await openForGrading(workspace, reference, options);
  const { report: summary } = await scoreDataset(workspace, dataset, options);
  return {
    dataset: summary.dataset,
    format,
    provisional: summary.provisional,
    runs: sum(summary.variants.map(({ runs }) => runs)),
    text: FORMATS[format](summary, resultRows(workspace, dataset, summary)),
  };
}

export function formatOfFile(file: string): ResultsFormat {
  const format = ENDINGS[extname(file).toLowerCase()];
  if (format) return format;
  throw new GroundsealError(
    "usage",
    `The ending of ${file} names no format.`,
    `End it in one of ${Object.keys(ENDINGS).join(", ")}, or add --format.`,
  );
}
