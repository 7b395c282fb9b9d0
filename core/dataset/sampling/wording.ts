import type { ResolutionPreview } from "../../../schemas/resolving.ts";
import type { CertifiedBounds, WrongTruths } from "../../../schemas/spot-check.ts";
import type { Gate } from "../../../schemas/statement.ts";
import { plural, withCommas } from "../../base/values.ts";

/** A gate as a person reads it. Flags and records use its key. */
export function gateName(gate: Gate | "secrets"): string {
  return gate === "wrongTruths" ? "wrong truths" : gate;
}

/** Rounded up, so that it never claims more than was shown. */
export function boundPercent({ atMostCases, cases }: WrongTruths): string {
  return `${Math.ceil((1000 * atMostCases) / Math.max(1, cases)) / 10}%`;
}

/** What a spot check shows, or that there is none. */
export function describeWrongTruths(
  bound: WrongTruths | null | undefined,
  truths = "these truths",
): string {
  if (!bound)
    return `There is no bound on how many of ${truths} are wrong: no spot check was made.`;
  const { cases, unread, uncovered, drawn, draws, confidence } = bound;
  if (unread === 0) return `A person has read every one of ${truths}: ${plural(cases, "case")}.`;
  const sample = `${withCommas(drawn)} drawn at random${draws > 1 ? ` in ${draws} draws` : ""}`;
  const claim = `At most ${boundPercent(bound)} of ${truths} are wrong, with ${confidence * 100}% confidence`;
  const outside =
    uncovered > 0 ? ` ${plural(uncovered, "case")} that no draw covers ${countAs(uncovered)}.` : "";
  return `${claim}: ${[sample, ...findingsOf(bound)].join(", ")}.${outside}`;
}

/** A certificate's own bound, and the dataset's if that has other environments. */
export function describeCertified(bounds: CertifiedBounds | undefined): string[] {
  const own = describeWrongTruths(bounds?.environment);
  if (!bounds || bounds.dataset.cases === bounds.environment?.cases) return [own];
  return [own, describeWrongTruths(bounds.dataset, "the whole dataset's truths")];
}

/** What resolutions that are about to be signed will cost the bound. */
export function describeDrawnChanges(drawn: ResolutionPreview["drawn"]): string[] {
  const { foundWrong = [], stillWrong = [] } = drawn ?? {};
  const warning = (ids: string[], cost: string): string[] => {
    if (ids.length === 0) return [];
    const which =
      ids.length === 1 ? `Case ${ids.join()} was` : `${plural(ids.length, "case")} were`;
    return [`${which} drawn for a spot check${cost}`];
  };
  return [
    ...warning(
      foundWrong,
      ", and will count as found wrong against its bound. A correction, revision or drop counts so even if it is undone.",
    ),
    ...warning(stillWrong, ", and will still count as found wrong after this undo."),
  ];
}

function findingsOf({ corrected, dropped, edited, undecided }: WrongTruths): string[] {
  const findings = [
    [corrected, "found wrong and corrected"],
    [dropped, "found wrong and dropped"],
    [edited, "changed at least once and counted as wrong"],
    [undecided, "undecided and counted as wrong"],
  ] as const;
  const told = findings.flatMap(([count, what]) => (count ? `${withCommas(count)} ${what}` : []));
  return told.length > 0 ? told : ["none found wrong"];
}

function countAs(count: number): string {
  return count === 1 ? "counts as wrong" : "count as wrong";
}
