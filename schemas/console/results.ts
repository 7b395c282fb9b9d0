import { z } from "zod";
import { CaseId, Count, Name } from "../primitives.ts";
import { CostlyFailure, Report, Split, SplitKind } from "../report.ts";
import { pageOf, Paging, type RouteTable } from "./route.ts";

const ResultTable = z.object({
  title: z.string(),
  explanation: z.string(),
  columns: z.array(z.string()),
  rows: z.array(z.object({ group: z.string().optional(), cells: z.array(z.string()) })),
  numbersFrom: Count.optional().describe("The column from which on all hold numbers."),
});

/** The report, without its lists of cases. */
export const ResultsOverview = Report.pick({
  hash: true,
  provisional: true,
  pin: true,
  departure: true,
  judge: true,
  wrongTruths: true,
  cases: true,
  rounds: true,
  variants: true,
  judgeSpend: true,
}).extend({
  cautions: z.array(z.string()),
  tables: z.array(ResultTable).describe("Answers by environment, and a suite's own figures."),
  openDisputes: Count,
  splits: z.array(z.object({ by: SplitKind, total: Count, largest: z.array(Split) })),
  heldBack: z.object({
    cases: Count,
    costlyFailures: Count,
    rates: z.array(z.number().nullable()).describe("Over all of them, in the order of `variants`."),
  }),
});
export type ResultsOverview = z.infer<typeof ResultsOverview>;

export const CaseRow = z.object({
  case: CaseId,
  environment: Name,
  isDisputed: z.boolean(),
  scores: z.array(z.object({ passed: Count, scored: Count })).describe("In the report's order."),
});
export type CaseRow = z.infer<typeof CaseRow>;

export const RESULT_ROUTES = {
  "GET /api/results": {
    summary: "How each variant did, as in the report",
    input: z.object({ dataset: Name }),
    output: ResultsOverview,
  },
  "GET /api/results/costly": {
    summary: "Costly failures on cases that are not held back, most failures first",
    input: z.object({ dataset: Name, ...Paging.shape }),
    output: pageOf(CostlyFailure),
  },
  "GET /api/results/cases": {
    summary: "Each variant's score on the cases that are not held back, hardest first",
    input: z.object({ dataset: Name, ...Paging.shape }),
    output: pageOf(CaseRow).extend({ variants: z.array(z.string()) }),
  },
} satisfies RouteTable;
