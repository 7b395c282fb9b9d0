import { z } from "zod";
import { FileNotes } from "./error.ts";
import { Flip } from "./flip.ts";
import { CaseId, Count, FormatVersion, Hash, Instant, Name } from "./primitives.ts";

/** At least one result that fits it should flip. What it leaves out may be anything. */
export const PredictedFlip = Flip.omit({ mended: true }).partial().extend({ case: CaseId });
export type PredictedFlip = z.infer<typeof PredictedFlip>;

export const Prediction = z.object({
  dataset: Name,
  number: z.int().positive(),
  recordedAt: Instant,
  hash: Hash.describe("The dataset's, when the prediction was begun."),
  reason: z.string().optional(),
  flips: z.array(PredictedFlip).describe("Empty if nothing should flip."),
  notes: FileNotes,
});
export type Prediction = z.infer<typeof Prediction>;

export const PredictionCheck = z.object({
  number: Prediction.shape.number,
  state: z
    .enum(["held", "surprised", "unchanged", "pending", "withdrawn"])
    .describe("It stays open while nothing has changed, or while grades are pending."),
  expected: z.array(Flip),
  missing: z.array(PredictedFlip),
  unexpected: z.array(Flip),
  pending: Count.describe("Runs that could still flip."),
});
export type PredictionCheck = z.infer<typeof PredictionCheck>;

export const PredictionRecord = Prediction.omit({ notes: true }).extend({
  version: FormatVersion,
  baselines: z
    .array(z.tuple([CaseId, z.array(Hash)]))
    .describe("Each case's criterion keys beforehand. Flips count from these."),
  result: PredictionCheck.optional().describe("Closes the prediction."),
});
export type PredictionRecord = z.infer<typeof PredictionRecord>;
