// For each figure that the console shows, the filter that lists exactly the runs behind it.
import type { AnswerGroup } from "../../../schemas/audit.ts";
import type { RunFilter } from "../../../schemas/console/runs.ts";
import type { Split, VariantResult } from "../../../schemas/report.ts";
import { stanceKey } from "../../audit/wording.ts";

/** By the field of a variant's result that counts them. */
export const VARIANT_COUNTS = {
  runs: { only: "counted" },
  passed: { verdict: "passed" },
  failed: { verdict: "failed" },
  unsettled: { verdict: "unsettled" },
  skipped: { verdict: "skipped" },
  faults: { verdict: "fault" },
  unparsed: { only: "unparsed" },
  abstained: { only: "abstained" },
  wrong: { only: "wrong" },
  unjudged: { only: "unjudged" },
  refused: { only: "refused" },
  brokeDown: { only: "brokeDown" },
  costlyFailures: { only: "costly" },
} as const satisfies Partial<Record<keyof VariantResult, RunFilter>>;
export type VariantCount = keyof typeof VARIANT_COUNTS;

/** Without a variant, each is of all variants together. */
export const runsBehind = {
  count: (field: VariantCount, variant?: string): RunFilter => ({
    variant,
    ...VARIANT_COUNTS[field],
  }),
  reason: (field: "refused" | "brokeDown", variant: string, reason: string): RunFilter => ({
    ...runsBehind.count(field, variant),
    reason,
  }),
  split: ({ by, value }: Pick<Split, "by" | "value">, variant?: string): RunFilter => ({
    ...(by === "environment" ? { environment: value } : { by, value }),
    variant,
    only: "scored",
  }),
  score: (id: string, variant?: string): RunFilter => ({ case: id, variant, only: "scored" }),
  costly: (id: string, variant: string): RunFilter => ({
    case: id,
    ...runsBehind.count("costlyFailures", variant),
  }),
  audit: (environment: string, variant?: string): RunFilter => ({
    environment,
    ...runsBehind.count("runs", variant),
  }),
  answer: (id: string, group: AnswerGroup, variant?: string): RunFilter => ({
    case: id,
    variant,
    criterion: group.criterion,
    answer: stanceKey(group),
  }),
};
