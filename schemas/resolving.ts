import { z } from "zod";
import { ProposedEdit } from "./council.ts";
import { Revision } from "./description.ts";
import { FileNotes } from "./error.ts";
import { Flip } from "./flip.ts";
import { CaseId, Count, Hash, Name } from "./primitives.ts";
import { NextStep } from "./standing.ts";
import { Resolution } from "./statement.ts";

/** A case as it was shown to the person who decides it. */
export const Seen = z.object({
  caseHash: Hash.nullable().describe("Null once it is dropped."),
  taskHash: Hash.nullable().describe("Covers its evidence."),
  statements: z.array(Hash).describe("Those with its resolutions, since some change no file."),
  edit: ProposedEdit.optional().describe("The one that the council agreed on."),
});
export type Seen = z.infer<typeof Seen>;

/** A resolution as it is shown, with a `revise` in sentences. They are not signed. */
export const DescribedResolution = Resolution.extend({ revision: Revision.optional() });
export type DescribedResolution = z.infer<typeof DescribedResolution>;

/** What resolutions do to the results of the cases that they touch. */
export const ResolutionEffects = z.object({
  flips: z.array(Flip),
  pending: Count.describe("Runs that wait for a judge's verdict, and may yet flip."),
  awaitingLabels: Count.describe("Runs that are unsettled until the events they hit have labels."),
  untested: Count.optional().describe(
    "Cases whose truth changes and that have no run here, so that their flips are unknown.",
  ),
});
export type ResolutionEffects = z.infer<typeof ResolutionEffects>;

export const ResolutionSummary = z.object({
  dataset: Name,
  resolutions: z.array(Resolution).describe("Those that take effect now."),
  unchanged: z.array(CaseId).describe("Cases that were already resolved in this way."),
  files: z.array(z.string()).describe("The case files, label files and plan that change."),
  editsPlan: z.boolean().describe("The plan then needs approving again."),
});
export type ResolutionSummary = z.infer<typeof ResolutionSummary>;

export const ResolutionPreview = z.object({
  ...ResolutionSummary.shape,
  resolutions: z.array(DescribedResolution).describe("Those that would take effect."),
  hash: Hash.describe("The dataset's hash beforehand."),
  removed: z.array(z.string()).describe("Those of the files that go."),
  undone: z
    .array(DescribedResolution.extend({ signer: z.string() }))
    .describe("What is taken back."),
  newAttacks: z
    .array(z.object({ name: z.string(), known: z.array(z.string()) }))
    .describe("Names that no label of their table has yet, which may be slips."),
  drawn: z
    .object({
      foundWrong: z.array(CaseId).describe("They change, and so count as found wrong."),
      stillWrong: z.array(CaseId).describe("They are restored, and still count so."),
    })
    .optional()
    .describe("The cases of a spot check that this counts against its bound."),
  tasks: z.array(z.string()).describe("The input of each resolution's case, in order."),
  ...ResolutionEffects.shape,
  notes: FileNotes,
});
export type ResolutionPreview = z.infer<typeof ResolutionPreview>;

export const Resolved = z.object({
  ...ResolutionSummary.shape,
  hash: Hash.describe("The dataset's hash afterwards."),
  statement: z.string().nullable().describe("The path of what was signed, if anything was."),
  ...ResolutionEffects.shape,
  environments: z.array(z.object({ name: Name, hash: Hash, openDisputes: Count })),
  next: z.array(NextStep),
  notes: FileNotes,
});
export type Resolved = z.infer<typeof Resolved>;
