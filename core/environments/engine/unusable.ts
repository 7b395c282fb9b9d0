import type { Problem } from "../../../schemas/error.ts";
import { errorWithProblems, type GroundsealError } from "../../base/errors.ts";

/** What an engine throws when the fault lies with the environment's files. */
export function unusable(...problems: Problem[]): GroundsealError {
  const hint = "Correct the files and try again.";
  return errorWithProblems("invalid-input", "The evidence cannot be loaded.", problems, hint);
}
