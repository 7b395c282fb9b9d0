import { z } from "zod";
import { Count } from "./primitives.ts";
import { RunOutcome } from "./run.ts";
import { CallRemarks } from "./transcript.ts";

const Place = z
  .string()
  .describe("Where it lies in its source: `line 12`, `/3/traj/5` or `samples/1.json#/events/4`.");

const common = {
  place: Place,
  name: z.string().describe("As logged: the tool, the model, the role or the record's type."),
  loggedId: z.string().optional().describe("The source's own id for it, which may repeat."),
  parent: Count.optional().describe("The index of the span that holds it."),
  startedAt: z.iso.datetime().optional(),
  seconds: z.number().nonnegative().optional(),
  error: z.string().optional(),
};

export const ToolSpan = z.object({
  kind: z.literal("tool"),
  ...common,
  input: z.json(),
  result: z.json().optional().describe("Absent if the log has none."),
  ...CallRemarks.pick({ sent: true, notes: true, gap: true, translator: true }).shape,
});
export type ToolSpan = z.infer<typeof ToolSpan>;

export const ModelSpan = z.object({
  kind: z.literal("model"),
  ...common,
  text: z.string().optional(),
  inputTokens: Count.optional().describe("Cached ones included."),
  outputTokens: Count.optional(),
  costUsd: z.number().nonnegative().optional().describe("Absent if unknown, which is not zero."),
});
export type ModelSpan = z.infer<typeof ModelSpan>;

/** What a user or the system said. */
const MessageSpan = z.object({ kind: z.literal("message"), ...common, text: z.string() });

/** A group of other spans, or a record of a type that groundseal does not know. */
const OtherSpan = z.object({ kind: z.literal("other"), ...common });

export const Span = z.discriminatedUnion("kind", [ToolSpan, ModelSpan, MessageSpan, OtherSpan]);
export type Span = z.infer<typeof Span>;

/** One scorer or assertion that a harness held a run to. */
export const Scoring = z.object({
  name: z.string(),
  options: z.record(z.string(), z.unknown()).optional(),
  expected: z.array(z.string()).optional().describe("Absent if only the harness can work it out."),
  passed: z.boolean().optional().describe("Whether the harness gave it full marks."),
});
export type Scoring = z.infer<typeof Scoring>;

/** One run of an agent, as a log tells it. It is derived: the log's bytes are the record. */
export const Trace = z.object({
  place: Place,
  bytes: z
    .object({ start: Count, end: Count })
    .optional()
    .describe("The part of the source that holds it, if that is one stretch."),
  name: z.string().describe("What its harness calls it, such as a session id."),
  caseId: z.string().optional(),
  variant: z.string().optional(),
  round: z.int().positive().optional(),
  isolation: z.literal("none").optional().describe("The agent could have read the truth."),
  datasetHashes: z.array(z.string()).optional().describe("The pins that it says it was made on."),
  task: z.string().optional().describe("What the agent was asked."),
  choices: z.array(z.string()).optional(),
  expected: z.array(z.string()).optional().describe("The harness's own keys."),
  scorer: z
    .object({ name: z.string(), options: z.record(z.string(), z.unknown()).optional() })
    .optional()
    .describe("What the harness held the output against `expected` with."),
  scorings: z.array(Scoring).optional().describe("All that the run had to satisfy."),
  scores: z.record(z.string(), z.number()).optional().describe("The harness's own, by scorer."),
  outcome: RunOutcome,
  reason: z.string().optional().describe("Of an outcome other than `answered`."),
  output: z.string(),
  costUsd: z.number().nonnegative().optional(),
  seconds: z.number().nonnegative().optional(),
  spans: z.array(Span),
});
export type Trace = z.infer<typeof Trace>;
