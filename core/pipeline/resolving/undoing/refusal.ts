import type { Remedy } from "../../../../schemas/error.ts";
import { GroundsealError } from "../../../base/errors.ts";

const BY_HAND = "Sign the decision that you now want, or restore the file with git.";

export const RELABEL: Remedy[] = [
  "Remove its row by hand, or replace the label.",
  { kind: "decide", actions: ["label"] },
];

export function cannotUndo(
  id: string,
  cause: string,
  hint: string | Remedy[] = BY_HAND,
): GroundsealError {
  const message = `The last resolution of case ${id} cannot be undone: ${cause}. Nothing was signed.`;
  return new GroundsealError("invalid-input", message, hint);
}
