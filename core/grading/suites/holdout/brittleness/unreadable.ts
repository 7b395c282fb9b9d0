import { GroundsealError } from "../../../../base/errors.ts";

export function unreadable(cause: string): GroundsealError {
  const hint = "Correct the rule, or check that its language is the one named.";
  return new GroundsealError("invalid-input", `The rule cannot be read: ${cause}`, hint);
}
