import { isDeepStrictEqual } from "node:util";
import type { Case } from "../../schemas/case.ts";
import type { Resolution } from "../../schemas/statement.ts";
import { caseHash, type PlacedCase } from "../dataset/dataset.ts";
import { GroundsealError } from "../errors.ts";
import { resolutionsLeadingTo, type SignedResolution } from "../records/resolutions.ts";
import type { SupportedRequest } from "./evidence.ts";
import { changesKey } from "./request.ts";
import { reviseCase } from "./revise-case.ts";

/** A resolution that has yet to take effect. */
export interface Decision {
  resolution: Resolution;
  /** The case as its file has it. */
  placed: PlacedCase;
  /** The case afterwards, or null if it is dropped. */
  content: Case | null;
  /** It was signed before, by a command that stopped short of rewriting the file. */
  isSigned: boolean;
}

/**
 * What a request does to a case that now reads `content`. Nothing if a resolution that holds has
 * done it already.
 */
export function decide(
  request: SupportedRequest,
  placed: PlacedCase,
  content: Case,
  history: readonly SignedResolution[],
): Decision | undefined {
  const { action, value, reason, evidence } = request;
  if (evidence.some((cited) => cited.kind === "query" && cited.task !== placed.taskHash)) {
    const message = `case ${content.id} or its evidence changed after the query ran. Nothing was signed.`;
    throw new GroundsealError("changed", message, "Repeat the command to query it as it is now.");
  }
  const before = caseHash(content);
  const holding = resolutionsLeadingTo(history, before);
  const revision = changesKey(action) ? reviseCase(content, request) : undefined;
  if (revision && !revision.revised) {
    if (holding.some((earlier) => earlier.action === action && earlier.value === value)) return;
    throw new GroundsealError(
      "invalid-input",
      `Case ${content.id} already accepts ${JSON.stringify(value)}.`,
      "To close its dispute with the truth as it is, use --keep.",
    );
  }

  const after = action === "drop" ? null : (revision?.revised ?? content);
  const resolution: Resolution = {
    case: placed.caseId,
    environment: placed.environment,
    action,
    ...(revision && { criterion: revision.criterion.id, was: revision.criterion.expected, value }),
    reason,
    evidence,
    before,
    after: after && caseHash(after),
  };
  const isSigned = isLatest(resolution, history);
  return isSigned && action === "keep"
    ? undefined
    : { resolution, placed, content: after, isSigned };
}

/** Whether the newest statement about its case holds this very resolution. */
function isLatest(resolution: Resolution, history: readonly SignedResolution[]): boolean {
  return history.some(
    ({ signer, statement, ...signed }) =>
      statement === history.at(-1)?.statement && isDeepStrictEqual(signed, resolution),
  );
}
