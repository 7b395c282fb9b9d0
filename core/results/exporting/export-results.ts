import type { ResultsFormat, ResultRow } from "../../../schemas/export.ts";
import { gradeCases, namedGrades, openForGrading } from "../../grading/grades.ts";
import { otherTriesCautions } from "../scores/other-tries.ts";
import { scoreDataset, type ReportOptions } from "../scores/score.ts";
import { sum } from "../../base/values.ts";
import { readingOnce, type Workspace } from "../../base/workspace.ts";
import { csv } from "./formats/csv.ts";
import type { Format } from "./formats/format.ts";
import { jsonl } from "./formats/jsonl.ts";
import { junit } from "./formats/junit.ts";
import { markdown } from "./formats/markdown.ts";
import { formatByEnding } from "./output-file.ts";
import { Verdict } from "../../../schemas/grade.ts";
import type { Report } from "../../../schemas/report.ts";
import { allCases, type VerifiedDataset } from "../../dataset/cases.ts";
import { unknownIdsCautions } from "../scores/discretion.ts";
import { incompleteCautions } from "../scores/finding.ts";
import { heldBackOf } from "../scores/held-back.ts";

const FORMATS: Record<ResultsFormat, Format> = { csv, jsonl, markdown, junit };
/** These are for people to read. The others are data. */
const REPORTS: ResultsFormat[] = ["markdown", "junit"];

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
  /** What the text itself has no place to say: who is incomplete, and a mistyped `heldBack`. */
  cautions: string[];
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
  const { unknownIds } = summary.heldBack;
  const rows = resultRows(workspace, dataset, summary);
  const quotesNoKey = unknownIds.length > 0 && REPORTS.includes(format);
  return {
    dataset: summary.dataset,
    format,
    provisional: summary.provisional,
    runs: sum(summary.variants.map(({ runs }) => runs)),
    cautions: [
      ...incompleteCautions(summary),
      ...otherTriesCautions(summary.variants),
      ...unknownIdsCautions(unknownIds),
    ],
    text: FORMATS[format](summary, quotesNoKey ? withoutAnswers(rows) : rows),
  };
}

export function formatOfFile(file: string): ResultsFormat {
  return formatByEnding(file, ENDINGS);
}

async function* withoutAnswers(rows: AsyncIterable<ResultRow>): AsyncGenerator<ResultRow> {
  for await (const { run, ...row } of rows)
    yield { ...row, run: run && { ...run, grades: [], output: "" } };
}

/** Every counted run, with one output in memory at a time. */
async function* resultRows(
  workspace: Workspace,
  dataset: VerifiedDataset,
  { variants }: Report,
): AsyncGenerator<ResultRow> {
  const store = await workspace.store();
  const heldBack = new Map<string, number>();
  const cases = allCases(dataset);
  const { hidden } = await heldBackOf(workspace, dataset);
  for await (const { placed, runs } of gradeCases(workspace, dataset, cases, {
    runsModules: true,
  })) {
    if (hidden.has(placed.caseId)) {
      for (const { variantHash, verdict } of runs) {
        const key = `${variantHash} ${verdict}`;
        heldBack.set(key, (heldBack.get(key) ?? 0) + 1);
      }
      continue;
    }
    const place = { environment: placed.environment, case: placed.caseId };
    for (const { name: variant, family, hash, isolation } of variants) {
      const own = runs.filter(({ variantHash }) => variantHash === hash);
      for (const { serial, id, round, outcome, costUsd, seconds, grades, verdict } of own) {
        const output = (await store.outputs([serial])).get(serial) ?? "";
        const named = namedGrades(placed, grades);
        const run = { id, ...place, round, outcome, costUsd, seconds, grades: named, output };
        yield { variant, family, isolation, verdict, heldBack: false, run };
      }
    }
  }
  // Last, and by verdict, so that not even a row's place tells which case it belongs to.
  for (const { name: variant, family, hash, isolation } of variants) {
    for (const verdict of Verdict.options) {
      const count = heldBack.get(`${hash} ${verdict}`) ?? 0;
      for (let row = 0; row < count; row++)
        yield { variant, family, isolation, verdict, heldBack: true };
    }
  }
}
