import { z } from "zod";
import { CaseId, Count, Hash, Name } from "./primitives.ts";

/** How many truths of a dataset, or of one environment, can be wrong, and what that rests on. */
export const WrongTruths = z.object({
  atMost: z.number().describe("A share of the cases."),
  confidence: z.number().describe("For all environments and all draws together."),
  atMostCases: Count,
  cases: Count,
  unread: Count.describe("The cases that no person has decided."),
  uncovered: Count.describe("Those of them that no draw could have picked. They count as wrong."),
  draws: Count,
  drawn: Count,
  corrected: Count.describe("Of the drawn cases, as are the next three. All four count as wrong."),
  dropped: Count,
  edited: Count.describe("Changed without a resolution, or by one that was taken back."),
  undecided: Count,
});
export type WrongTruths = z.infer<typeof WrongTruths>;

/** What a certificate says of its environment, and of the dataset as it then was. */
export const CertifiedBounds = z.object({
  environment: WrongTruths.nullable().describe("Null if nothing was drawn from it."),
  dataset: WrongTruths,
});
export type CertifiedBounds = z.infer<typeof CertifiedBounds>;

/** What is left to do of a dataset's spot checks. */
export const SpotCheckWork = z.object({
  undecided: Count.describe("Drawn cases that wait for a person."),
  toDraw: z
    .array(z.object({ environment: Name.optional(), size: Count }))
    .describe("The draws that would then meet the plan's gate, if no case proves wrong."),
  uncovered: z.array(CaseId).describe("Unread cases that an environment's draws could not pick."),
  awaitsSeedFrom: z.array(z.string()),
});
export type SpotCheckWork = z.infer<typeof SpotCheckWork>;

export const SpotCheckProgress = z.object({
  bound: WrongTruths.nullable().describe("Null until a draw has its sample."),
  gate: z.object({ limit: z.number(), isMet: z.boolean() }).optional().describe("For the dataset."),
  openDisputes: Count.describe("Those that are not drawn, and are best resolved before a draw."),
  ...SpotCheckWork.pick({ toDraw: true, awaitsSeedFrom: true }).shape,
  environments: z.array(
    z.object({
      name: Name,
      unread: Count.describe("The cases that a new draw would pick from."),
      bound: WrongTruths.nullable(),
    }),
  ),
  draws: z.array(
    z.object({
      signer: z.string(),
      signedAt: z.string(),
      size: Count,
      seedFrom: z.string().optional(),
      environments: z.array(Name),
    }),
  ),
});
export type SpotCheckProgress = z.infer<typeof SpotCheckProgress>;

export const SpotCheckPreview = z.object({
  dataset: Name,
  hash: Hash,
  environments: z.array(Name),
  population: Count.describe("The cases that it draws from."),
  size: Count,
  earlierDraws: Count,
  seedFrom: z.string().optional().describe("The second signer, who supplies the seed."),
  drawnBy: z.string().optional().describe("Who signed the draw, if this signs only its seed."),
});
export type SpotCheckPreview = z.infer<typeof SpotCheckPreview>;

export const SpotCheck = SpotCheckPreview.extend({
  cases: z.array(CaseId).describe("The sample. Empty until it has its seed."),
  statement: z.string().nullable().describe("Null if no case was left to draw."),
});
export type SpotCheck = z.infer<typeof SpotCheck>;
