import { z } from "zod";
import { Count, FormatVersion, Hash, Name } from "./primitives.ts";

const ConverseStep = z.looseObject({
  tool_id: z.string().optional(),
  params: z.json().optional(),
  results: z.array(z.json()).optional(),
  reasoning: z.string().optional(),
});
export type ConverseStep = z.infer<typeof ConverseStep>;

/** What is read of a reply of Kibana's converse API. */
export const ConverseReply = z.object({
  steps: z.array(ConverseStep),
  response: z.object({ message: z.string().optional() }).optional().catch(undefined),
  model_usage: z
    .object({ model: z.string(), input_tokens: Count, output_tokens: Count })
    .partial()
    .optional()
    .catch(undefined),
});
export type ConverseReply = z.infer<typeof ConverseReply>;

/** What is read of a reply of Elasticsearch's bulk API: an item for each action, in order. */
export const BulkReply = z.object({
  items: z.array(
    z.object({ create: z.object({ status: z.int(), error: z.unknown().optional() }) }),
  ),
});

/** One criterion's grade on one run, as Kibana's evaluations store it. */
export const ScoreDocument = z.object({
  "@timestamp": z.iso.datetime(),
  run_id: z.string(),
  experiment_id: z.string(),
  example: z.object({ id: z.string(), index: Count, dataset: z.object({ id: Hash, name: Name }) }),
  task: z.object({
    repetition_index: Count,
    model: z.object({ id: z.string(), family: z.string(), provider: z.string().nullable() }),
  }),
  evaluator: z.object({
    name: z.string(),
    score: z.number().nullable(),
    label: z.enum(["pass", "fail", "unsettled", "N/A"]),
    explanation: z.string().nullable(),
    metadata: z.object({
      version: FormatVersion,
      provisional: z.boolean(),
      isolated: z.literal(false).optional().describe("The agent could have read the truth."),
      environment: Name,
      run: Hash,
      criterion: z.string(),
      metrics: z.record(z.string(), z.number()).optional(),
    }),
  }),
});
export type ScoreDocument = z.infer<typeof ScoreDocument>;

const ScoresSent = z.object({
  url: z.string(),
  created: Count,
  existing: Count.describe("Documents that were there already, and were left as they were."),
});
export type ScoresSent = z.infer<typeof ScoresSent>;

export const ScoresExported = z.object({
  dataset: Name,
  provisional: z.boolean(),
  dataStream: z.string(),
  documents: Count,
  heldBackCases: Count.describe("They have no documents."),
  variants: z.array(z.object({ name: z.string(), runId: z.string(), complete: z.boolean() })),
  file: z.string().optional(),
  sent: ScoresSent.optional(),
});
export type ScoresExported = z.infer<typeof ScoresExported>;
