import { z } from "zod";
import { MutationKind } from "./criteria/detection.ts";
import { Count } from "./primitives.ts";

const Mutation = z.object({ kind: MutationKind, attack: z.string().optional() });

/** What `mutate` did. */
export const Mutating = z.object({
  seed: z.string(),
  criteria: z.array(
    z.object({
      case: z.string(),
      criterion: z.string(),
      hasReference: z.boolean(),
      written: z.array(Mutation.extend({ path: z.string() })),
      missedByReference: z.array(Mutation).describe("These were not written."),
    }),
  ),
});
export type Mutating = z.infer<typeof Mutating>;

export const QueuedEvent = z.object({
  environment: z.string(),
  table: z.string(),
  id: z.string().describe("As grades show it."),
  idFields: z.array(z.string()),
  runs: Count.describe("How many runs hit it."),
  cases: z.array(z.string()),
  event: z.record(z.string(), z.json()),
});
export type QueuedEvent = z.infer<typeof QueuedEvent>;

/** The events that wait for a label. */
export const LabelQueue = z.object({ total: Count, events: z.array(QueuedEvent) });
export type LabelQueue = z.infer<typeof LabelQueue>;
