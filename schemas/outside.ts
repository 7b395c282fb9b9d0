// The protocol between `serve-cases` and an outside harness. docs/graders.md describes it.
import { z } from "zod";
import { Assignment } from "./assignment.ts";
import { Failure } from "./error.ts";
import { CriterionGrade } from "./criterion-grade.ts";
import { Verdict } from "./grade.ts";
import { CaseId, FormatVersion, Hash, Name } from "./primitives.ts";
import { RunOutcome, Variant } from "./run.ts";

const Round = z.int().positive();

const served = {
  version: FormatVersion,
  dataset: Name,
  hash: Hash.describe("The pin's."),
  pinnedVersion: z.int().positive(),
  variant: Variant,
  rounds: Round.describe("The plan's. Each case has the rounds from 1 to this."),
};

/** The one line that `serve-cases --json` prints, once it listens. */
export const CasesServed = z.object({
  ...served,
  url: z.string().describe("The routes follow it. It ends in the protocol's version."),
  token: z.string().describe("The harness's bearer token. An agent must not be given it."),
  cautions: z.array(z.string()).describe("Why the judge's grades will be provisional, if so."),
});
export type CasesServed = z.infer<typeof CasesServed>;

/** It has no task, which is seen only by opening a run. */
export const ListedCase = z.object({
  id: CaseId.describe("Of a held-back case, a stand-in that lasts as long as the pin."),
  heldBack: z.boolean(),
  environment: Name.optional(),
  type: z.string().optional(),
  tier: z.int().optional(),
  remaining: z.array(Round).describe("The rounds that can be opened."),
});
export type ListedCase = z.infer<typeof ListedCase>;

/** The reply to `GET /cases`. A case comes after any whose run its grades wait for. */
export const CaseListing = z.object({ ...served, cases: z.array(ListedCase) });
export type CaseListing = z.infer<typeof CaseListing>;

/** The body of `POST /runs/open` and `POST /runs/result`. */
export const RunRequest = z.strictObject({ case: CaseId, round: Round.default(1) });
export type RunRequest = z.infer<typeof RunRequest>;

/** The body of `POST /runs/end`. It has no way to claim a harness fault. */
export const EndRequest = RunRequest.extend({
  answer: z.json().optional().describe("For an agent that did not call `submit`."),
  error: z.string().optional().describe("Why the agent broke down. The run is then its failure."),
});
export type EndRequest = z.infer<typeof EndRequest>;

/** The reply to `POST /runs/open`. The run's time has begun. */
export const OpenedRun = z.object({
  version: FormatVersion,
  assignment: Assignment,
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      inputSchema: z.record(z.string(), z.unknown()).describe("A JSON Schema."),
    }),
  ),
});
export type OpenedRun = z.infer<typeof OpenedRun>;

/** A grade without its words, which quote the truth. */
export const ServedGrade = CriterionGrade.pick({
  criterion: true,
  layer: true,
  outcome: true,
  metrics: true,
  unparsed: true,
  abstained: true,
  unjudged: true,
  pending: true,
});
export type ServedGrade = z.infer<typeof ServedGrade>;

/** The reply to `POST /runs/end` and `POST /runs/result`. */
export const RunResult = z.object({
  version: FormatVersion,
  ...RunRequest.shape,
  run: Hash.optional().describe("Its id, unless its case is held back."),
  outcome: RunOutcome.describe("After a harness fault, the round can be opened again."),
  cause: z.string().optional().describe("Of any outcome but `answered`, in a word."),
  reason: z.string().optional(),
  verdict: Verdict.nullable().describe("Null after a harness fault."),
  unscored: z
    .literal(true)
    .optional()
    .describe("No pass rate counts it: it is a fault, is skipped, or lacks a judge's verdict."),
  pending: z
    .enum(["run", "judge"])
    .optional()
    .describe("A grade is unsettled until another case's run ends, or until the judge is asked."),
  grades: z.array(ServedGrade).describe("Empty if the case is held back."),
});
export type RunResult = z.infer<typeof RunResult>;

/** The reply with any status but 200. */
export const OutsideError = z.object({ error: Failure });
export type OutsideError = z.infer<typeof OutsideError>;
