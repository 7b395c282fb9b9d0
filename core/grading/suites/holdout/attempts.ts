import { z } from "zod";
import type { EnvironmentFile } from "../../../../schemas/environment.ts";
import type { Step } from "../../../../schemas/transcript.ts";
import { fingerprint, ruleIn, type WrittenRule } from "./rule.ts";

const Trial = z.object({
  tool: z.enum(["validate", "hunt"]),
  input: z.object({ rule: z.string() }),
  result: z.object({ valid: z.boolean() }),
});

/**
 * The rules that a run tried, up to its first valid one. A hunt counts as a validation does, since
 * it tells as much. If no tool accepted a rule, the answer is one more, unless it was tried already.
 */
export function countAttempts(
  definition: EnvironmentFile,
  steps: readonly Step[],
  answer: WrittenRule | undefined,
): number {
  const trials = steps.flatMap((step) => Trial.safeParse(step).data ?? []);
  const firstValid = trials.findIndex(({ result }) => result.valid);
  if (firstValid >= 0) return firstValid + 1;
  const tried = trials.map(({ input }) =>
    fingerprint(ruleIn(definition, input.rule)?.text ?? input.rule),
  );
  const isNew = answer !== undefined && !tried.includes(fingerprint(answer.text));
  return Math.max(1, trials.length + Number(isNew));
}
