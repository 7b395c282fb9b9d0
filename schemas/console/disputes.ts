import { z } from "zod";
import { CitedEvent } from "../description.ts";
import { DisputeKind } from "../audit.ts";
import { Ruling } from "../council.ts";
import { LabelQueue } from "../detections.ts";
import { CaseReview, DisputeList, DisputeState, ReviewedResolution } from "../dispute.ts";
import { CaseId, Count, Name } from "../primitives.ts";
import { EvidenceDescription, QueryResult } from "../query.ts";
import { ResolutionPreview, Resolved, Seen } from "../resolving.ts";
import { SpotCheck, SpotCheckPreview, SpotCheckProgress } from "../spot-check.ts";
import { Resolution, Tag } from "../statement.ts";
import { pageOf, Paging, type RouteTable } from "./route.ts";

const OfCase = z.object({ dataset: Name, case: CaseId });

export const QueueFilters = z.object({
  state: z
    .enum([...DisputeState.options, "all", "signed"])
    .default("open")
    .describe("`signed` lists every case with a resolution or an undo, disputed or not."),
  order: z.enum(["score", "newest", "oldest"]).default("score").describe("Or by time of signing."),
  environment: Name.optional(),
  kind: DisputeKind.optional(),
  search: z.string().max(500).optional().describe("Words in the id, task, key, reason or signer."),
});
export type QueueFilters = z.infer<typeof QueueFilters>;

export const QueuedDispute = z.object({
  case: CaseId,
  environment: Name,
  kind: DisputeKind.optional().describe("Absent only under `signed`, for an undisputed case."),
  score: z.number(),
  state: DisputeState.optional().describe("Absent if `kind` is."),
  reason: z.string(),
  council: Ruling.shape.outcome.optional(),
  drawn: z.literal(true).optional().describe("It is in the sample of a spot check."),
  last: ReviewedResolution.pick({ action: true, signer: true, decidedBy: true, signedAt: true })
    .optional()
    .describe("What resolved it, or else what was last signed about it."),
});
export type QueuedDispute = z.infer<typeof QueuedDispute>;

export const DisputeQueue = pageOf(QueuedDispute).extend({
  counts: z.record(DisputeState, Count).describe("Whatever the filters."),
  environments: DisputeList.shape.environments,
  invalid: z.array(Name).describe("Environments left out, since their files are not valid."),
});
export type DisputeQueue = z.infer<typeof DisputeQueue>;

export const Decided = OfCase.extend({
  seen: Seen,
  action: z.enum([...Resolution.shape.action.options, "accept-edit"]),
  value: z.string().optional().describe("The key, the criterion's YAML, the class or the label."),
  criterion: z.string().optional(),
  description: z.string().optional(),
  event: z.string().optional(),
  attack: z.string().optional(),
  tag: Tag.optional(),
  reason: z.string(),
  sources: z.array(z.string()).max(50).optional().describe("URLs. No file is ever read."),
  query: z.string().optional(),
});
export type Decided = z.infer<typeof Decided>;

export const DrawRequest = z.object({
  dataset: Name,
  environment: Name.optional(),
  size: z.number().optional(),
  seedFrom: z.string().optional(),
  supplySeed: z.boolean().optional(),
});
export type DrawRequest = z.infer<typeof DrawRequest>;

export const DISPUTE_ROUTES = {
  "GET /api/disputes": {
    summary: "The disputes, most suspect first",
    input: z.object({ dataset: Name, ...QueueFilters.shape, ...Paging.shape }),
    output: DisputeQueue,
  },
  "GET /api/disputes/case": {
    summary: "A case with its truth, its dispute and its resolutions",
    input: OfCase,
    output: CaseReview,
  },
  "GET /api/disputes/cited": {
    summary: "The main fields of the events that a case's truth names",
    input: OfCase,
    output: z.object({ events: z.array(CitedEvent) }),
  },
  "GET /api/disputes/tables": {
    summary: "The tables that a case can query",
    input: OfCase,
    output: EvidenceDescription,
  },
  "GET /api/disputes/events": {
    summary: "The events that runs hit and that have no label, in one case or in all",
    input: OfCase.partial({ case: true }),
    output: LabelQueue,
  },
  "POST /api/disputes/query": {
    summary: "Query a case's evidence, on its clock",
    input: OfCase.extend({ query: z.string() }),
    output: QueryResult,
  },
  "POST /api/disputes/preview": {
    summary: "What a resolution would change and flip",
    input: Decided,
    output: ResolutionPreview,
  },
  "POST /api/disputes/resolve": {
    summary: "Sign a resolution, unless the case is no longer as it was seen",
    input: Decided,
    output: Resolved,
  },
  "GET /api/spot-check": {
    summary: "The draws so far, and the bound on wrong truths that they give",
    input: z.object({ dataset: Name }),
    output: SpotCheckProgress.extend({
      others: z.array(z.string()).describe("The other signers, who could supply a seed."),
    }),
  },
  "POST /api/spot-check/preview": {
    summary: "What a draw, or the seed for one, would sign",
    input: DrawRequest,
    output: SpotCheckPreview,
  },
  "POST /api/spot-check/draw": {
    summary: "Sign a draw or its seed, unless it is no longer as it was shown",
    input: DrawRequest.extend({ shown: SpotCheckPreview }),
    output: SpotCheck,
  },
} satisfies RouteTable;
