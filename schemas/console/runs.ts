import { z } from "zod";
import { Layer } from "../criteria/common.ts";
import { Grade, Verdict } from "../grade.ts";
import { Label, RunLabelled } from "../judge-test.ts";
import { CaseId, Count, Hash, Name } from "../primitives.ts";
import { Spend, SplitKind } from "../report.ts";
import { RunOutcome, Variant } from "../run.ts";
import { ModelCall, ToolCall } from "../transcript.ts";
import { Departure } from "../verification.ts";
import { pageOf, Paging, type RouteTable } from "./route.ts";

export const RunVerdict = z
  .enum([...Verdict.options, "fault", "uncounted"])
  .describe("A harness fault has no grades, nor has a run that came to a filled slot.");
export type RunVerdict = z.infer<typeof RunVerdict>;

export const RunKind = z
  .enum([
    ...(["counted", "scored", "unparsed", "abstained", "wrong", "unjudged"] as const),
    ...(["refused", "brokeDown", "costly"] as const),
  ])
  .describe("The runs that a report counts under this name. `scored` ones make up a pass rate.");
export type RunKind = z.infer<typeof RunKind>;

export const RunRow = z.object({
  id: Hash,
  case: CaseId,
  environment: Name,
  variant: z.string(),
  round: z.int().positive(),
  outcome: RunOutcome,
  verdict: RunVerdict,
  layerVerdict: Verdict.optional().describe("In the list of a layer: by its criteria alone."),
  isCostly: z.boolean().describe("It failed where that is marked as costly."),
  isRefused: z.literal(true).optional().describe("The provider declined it."),
  kinds: z.array(RunKind).readonly(),
  failed: z.array(z.string()).describe("The criteria that it failed."),
  costUsd: z.number().optional(),
  seconds: z.number().optional(),
});
export type RunRow = z.infer<typeof RunRow>;

export const RunFilter = z.object({
  environment: z.string().optional(),
  case: z.string().optional().describe("An id, or part of one. A held-back case needs all of it."),
  variant: z.string().optional(),
  verdict: RunVerdict.optional(),
  by: SplitKind.optional().describe(
    "With `value`: only the cases of that split. In a layer, verdicts are by its criteria alone.",
  ),
  value: z.string().optional(),
  only: RunKind.optional(),
  reason: z.string().optional().describe("Of a refusal or a breakdown, as the report gives it."),
  criterion: z.string().optional(),
  answer: z
    .string()
    .optional()
    .describe(
      "With `case` and `criterion`: the runs of one of a dispute's answers, as the JSON list of its `answer`, `accepted`, `failure`, `terse` and `givesKey`.",
    ),
});
export type RunFilter = z.infer<typeof RunFilter>;

/** Runs that fit a list's cases and variant, and count for nothing now. */
export const StaleRuns = z.object({
  task: Count.describe("Made for a task that has changed since."),
  variant: Count.describe("Made by a variant that has changed since."),
  dropped: Count.describe("Of a case that was asked for by its id, and is gone from the dataset."),
});
export type StaleRuns = z.infer<typeof StaleRuns>;

export const Excerpt = z.object({
  text: z.string(),
  omitted: Count.describe("Characters that were cut from its end."),
});
export type Excerpt = z.infer<typeof Excerpt>;

export const ShownTable = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(z.string().nullable())).describe("The first few, with long cells cut."),
  totalRows: Count,
  totalColumns: Count,
  truncated: z.boolean().describe("The agent too was given only part of the rows."),
});
export type ShownTable = z.infer<typeof ShownTable>;

export const ShownStep = z.discriminatedUnion("kind", [
  ToolCall.extend({ input: Excerpt, result: Excerpt.optional(), table: ShownTable.optional() }),
  ModelCall.extend({ text: Excerpt.optional() }),
]);
export type ShownStep = z.infer<typeof ShownStep>;

const whenKnown = {
  at: z.number().optional().describe("Seconds from the start of the run. Absent if unknown."),
  seconds: z.number().optional().describe("Absent if unknown."),
};

/** A call, or what a user or the system said in an imported conversation. */
export const Turn = z.discriminatedUnion("kind", [
  ShownStep.options[0].extend(whenKnown),
  ShownStep.options[1].extend(whenKnown),
  z.object({ kind: z.literal("message"), ...whenKnown, role: z.string(), text: Excerpt }),
]);
export type Turn = z.infer<typeof Turn>;

const GivenLabel = z.object({ label: Label, labelledBy: z.string().optional() });
export type GivenLabel = z.infer<typeof GivenLabel>;

export const ShownGrade = z.object({
  criterion: z.string(),
  check: z.string(),
  layer: Layer,
  described: z.string().optional().describe("The criterion in sentences."),
  requirement: z.string().optional(),
  key: z.string().optional(),
  definition: Excerpt.optional().describe("In YAML, for a check that has no key and no judge."),
  costly: z.string().optional(),
  grade: Grade,
  canLabel: z.boolean().describe("A judge decides it, and the run was answered."),
  given: GivenLabel.optional(),
});
export type ShownGrade = z.infer<typeof ShownGrade>;

export const RunDetail = RunRow.extend({
  provisional: z.boolean(),
  departure: Departure.optional(),
  isHeldBack: z.boolean(),
  isDisputed: z.boolean(),
  isolation: Variant.shape.isolation,
  task: Excerpt,
  output: Excerpt,
  cause: z.string().optional(),
  reason: z.string().optional(),
  log: z.string().optional(),
  grades: z.array(ShownGrade),
  calls: z
    .object({
      tools: Count,
      models: Count,
      tokens: Count.describe("The part that is known."),
      unmetered: Count.describe("Model calls whose tokens are not all known."),
      spend: Spend,
    })
    .nullable()
    .describe("Null for an imported run, which has no transcript."),
});
export type RunDetail = z.infer<typeof RunDetail>;

const OneRun = z.object({ dataset: Name, id: z.string() });

export const RUN_ROUTES = {
  "GET /api/runs": {
    summary: "The runs of the dataset's present tasks and variants, case by case",
    input: z.object({ dataset: Name, ...RunFilter.shape, ...Paging.shape }),
    output: pageOf(RunRow).extend({
      provisional: z.boolean(),
      departure: Departure.optional(),
      verdicts: z.record(RunVerdict, Count).describe("Under every filter but the verdict."),
      environments: z.array(Name),
      variants: z.array(z.string()),
      heldBackCases: Count,
      cautions: z.array(z.string()).describe("That the plan holds back an unknown id, if so."),
      heldBack: z
        .object({ total: Count, verdicts: z.record(RunVerdict, Count) })
        .describe("The same figures, of the runs that fit but are not listed."),
      stale: StaleRuns.extend({
        areAll: z.boolean().describe("There are some, and these cases and variant have no others."),
      }),
      answer: z.string().optional().describe("The answer that was asked for, in words."),
    }),
  },
  "GET /api/run": {
    summary: "One run: its task, its answer and its grades",
    input: OneRun,
    output: RunDetail,
  },
  "GET /api/run/steps": {
    summary: "A run's calls to tools and models, in order",
    input: OneRun.extend(Paging.shape),
    output: pageOf(ShownStep),
  },
  "GET /api/run/turns": {
    summary: "A run's calls in order, with what its user and the system said between them",
    input: OneRun.extend(Paging.shape),
    output: pageOf(Turn).extend({
      lacksLog: z.boolean().describe("It is from a log that this store lacks, so only calls show."),
    }),
  },
  "POST /api/run/label": {
    summary: "Say what the judge ought to say of a run, and add that to its test set",
    input: OneRun.extend({ criterion: z.string(), label: Label }),
    output: RunLabelled,
  },
} satisfies RouteTable;
