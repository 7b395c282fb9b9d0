import type { ListedCase, RunRequest } from "../../../schemas/outside.ts";
import { sha256 } from "../../base/data.ts";
import { GroundsealError } from "../../base/errors.ts";
import { compareBytewise } from "../../base/system.ts";
import { plural, quote } from "../../base/values.ts";
import { allCases, type PlacedCase, type VerifiedDataset } from "../../dataset/cases.ts";
import { heldBackIds } from "../../results/reports.ts";

export interface ServedCase {
  /** All that the harness is told of it. */
  listed: Omit<ListedCase, "remaining">;
  placed: PlacedCase;
}

export type ServedCases = ReadonlyMap<string, ServedCase>;

/** By the id that the harness knows. Twins come last, since their grades wait for their originals. */
export function servedCases(dataset: VerifiedDataset): ServedCases {
  const cases = allCases(dataset);
  const hidden = heldBackIds(dataset.plan, cases);
  const shown = cases
    .filter(({ caseId }) => !hidden.has(caseId))
    .map((placed): ServedCase => {
      const { caseId: id, environment, content } = placed;
      const { type, tier } = content;
      return { listed: { id, heldBack: false, environment, type, tier }, placed };
    });
  const heldBack = cases
    .filter(({ caseId }) => hidden.has(caseId))
    .map((placed): ServedCase => {
      const id = `held-back-${sha256(`${dataset.snapshot.hash} ${placed.caseId}`).slice(0, 16)}`;
      return { listed: { id, heldBack: true }, placed };
    })
    .sort((left, right) => compareBytewise(left.listed.id, right.listed.id));
  const rank = ({ placed }: ServedCase): number => Number(placed.content.twinOf !== undefined);
  const ordered = [...shown, ...heldBack].sort((left, right) => rank(left) - rank(right));
  return new Map(ordered.map((served) => [served.listed.id, served]));
}

/** There are only the plan's rounds: more of them, on cases of its choice, would move a rate. */
export function requestedCase(
  { name, plan }: VerifiedDataset,
  cases: ServedCases,
  request: RunRequest,
): ServedCase {
  const served = cases.get(request.case);
  if (!served) {
    const message = `${name} serves no case ${quote(request.case)}.`;
    throw new GroundsealError("not-found", message, "Take an id from GET /cases.");
  }
  if (request.round <= plan.rounds) return served;
  throw new GroundsealError(
    "not-found",
    `There is no round ${request.round}: the plan of ${name} has ${plural(plan.rounds, "round")}.`,
    "To run every case again, serve them with another --agent-version.",
  );
}
