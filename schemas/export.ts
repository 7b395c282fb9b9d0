import { z } from "zod";
import { Case, Task, Truth } from "./case.ts";
import { CriterionGrade } from "./criterion-grade.ts";
import { Grade, Verdict } from "./grade.ts";
import { Count, FormatVersion, Hash, Name } from "./primitives.ts";
import { Run, RunAccount, RunOutcome, Variant } from "./run.ts";

export const ResultsFormat = z.enum(["csv", "jsonl", "markdown", "junit"]);
export type ResultsFormat = z.infer<typeof ResultsFormat>;

/** One counted run. If its case is held back, nothing but its variant and verdict is told. */
export const ResultRow = z.object({
  variant: z.string(),
  family: z.string(),
  isolation: Variant.shape.isolation,
  verdict: Verdict,
  heldBack: z.boolean(),
  run: z
    .object({
      id: Hash,
      environment: Name,
      case: z.string(),
      round: z.int().positive(),
      outcome: RunOutcome,
      costUsd: z.number().optional(),
      seconds: z.number().optional(),
      grades: z.array(CriterionGrade).describe("In the order of the case's criteria."),
      output: z.string(),
    })
    .optional(),
});
export type ResultRow = z.infer<typeof ResultRow>;

/** A line of `export results --format jsonl`. */
export const ResultLine = z.object({
  version: FormatVersion,
  dataset: Name,
  datasetHash: Hash,
  provisional: z.boolean(),
  ...ResultRow.shape,
  run: ResultRow.shape.run
    .unwrap()
    .extend({
      grades: z
        .array(CriterionGrade.partial({ criterion: true, layer: true }))
        .describe("In the order of the case's criteria. Version 0.1 did not name them."),
    })
    .optional(),
});
export type ResultLine = z.infer<typeof ResultLine>;

export const ResultsExported = z.object({
  dataset: Name,
  file: z.string(),
  format: ResultsFormat,
  provisional: z.boolean(),
  runs: Count,
});
export type ResultsExported = z.infer<typeof ResultsExported>;

export const CasesFormat = z.enum(["jsonl", "csv", "parquet"]);
export type CasesFormat = z.infer<typeof CasesFormat>;

/** A line of `export cases`. The fields from `expected` on come only with the truth. */
export const CaseLine = z.object({
  version: FormatVersion,
  dataset: Name,
  datasetHash: Hash.describe("The pin's."),
  pinnedVersion: z.int().positive(),
  environment: Name,
  ...Case.pick({ id: true, type: true, tier: true }).shape,
  heldBack: z.boolean(),
  ...Task.pick({ input: true, clock: true, actions: true }).shape,
  expected: z.string().optional().describe("The key, if just one criterion has a key."),
  accept: z.array(z.string()).optional().describe("With `expected`: other right answers."),
  criteria: Truth.shape.criteria.optional(),
  ...Case.pick({ twinOf: true, defectClasses: true, costly: true, notes: true }).shape,
});
export type CaseLine = z.infer<typeof CaseLine>;

export const CasesExported = z.object({
  dataset: Name,
  hash: Hash,
  pinnedVersion: z.int().positive(),
  rounds: z.int().positive().describe("The plan's."),
  file: z.string(),
  format: CasesFormat,
  withTruth: z.boolean(),
  cases: Count,
  leftOut: Count.describe("Held-back cases that were not asked for."),
  notes: z.array(z.string()).describe("Of a mistyped held-back id, or a text that was respelled."),
});
export type CasesExported = z.infer<typeof CasesExported>;

export const RUNS_FORMAT = "groundseal-runs";

export const ArchivedRun = z.object({
  kind: z.literal("run"),
  ...Run.omit({ outputHash: true }).shape,
  counted: z.boolean(),
  account: RunAccount.optional(),
  verdicts: z.record(Hash, Grade).optional().describe("The judge's, by criterion key."),
});
export type ArchivedRun = z.infer<typeof ArchivedRun>;

/** A line of `export runs`: a header, the variants, the runs, and an end. */
export const ArchiveLine = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("header"),
    format: z.literal(RUNS_FORMAT),
    version: FormatVersion,
    dataset: Name,
  }),
  z.object({ kind: z.literal("variant"), variant: Variant, superseded: z.boolean() }),
  ArchivedRun,
  z.object({
    kind: z.literal("end"),
    sha256: Hash.describe("Of the lines before this one, each ending in a line feed."),
  }),
]);
export type ArchiveLine = z.infer<typeof ArchiveLine>;

export const RunsExported = z.object({ dataset: Name, file: z.string(), runs: Count });
export type RunsExported = z.infer<typeof RunsExported>;

export const DisputesFormat = z.enum(["xlsx", "csv"]);
export type DisputesFormat = z.infer<typeof DisputesFormat>;

export const DisputesExported = z.object({
  dataset: Name,
  file: z.string(),
  format: DisputesFormat,
  cases: Count,
  drawn: Count.describe("Those that are in a spot check's sample."),
  heldBackCases: Count,
  quotesExternal: z.boolean().describe("It may hold values that git has only as seals."),
});
export type DisputesExported = z.infer<typeof DisputesExported>;
