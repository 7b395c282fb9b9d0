import { GroundsealError } from "../../../../base/errors.ts";

/** One test that a rule makes, whatever its language. Names are in lower case. */
export interface Condition {
  /** It rules events out, as an allow-list does. */
  isNegated: boolean;
  /** Fields, keywords and named lists. */
  names: string[];
  functions: string[];
  operators: string[];
  literals: Literal[];
  /** It sets one field against another. */
  comparesFields: boolean;
}

export interface Literal {
  text: string;
  /** `whole` must equal the value; `part` has wildcards or may lie anywhere in it. */
  match: "whole" | "part" | "regex";
}

export function unreadable(cause: string): GroundsealError {
  const hint = "Correct the rule, or check that its language is the one named.";
  return new GroundsealError("invalid-input", `The rule cannot be read: ${cause}`, hint);
}
