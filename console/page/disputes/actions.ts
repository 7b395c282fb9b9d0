import type { Decided } from "../../../schemas/console/disputes.ts";
import type { Criterion, KeyedCriterion } from "../../../schemas/criterion.ts";
import type { CaseReview } from "../../../schemas/dispute.ts";

export type Action = Decided["action"];
type Detail = "value" | "description" | "event" | "tag";

interface Offer {
  label: string;
  hotkey: string;
  meaning: string;
  needs?: Partial<Record<Detail, string>>;
  cites?: boolean;
  /** It changes no file, so there is nothing to preview. */
  isPlain?: boolean;
  leavesOpen?: boolean;
}

export const ACTIONS: Record<Action, Offer> = {
  keep: { label: "Keep", hotkey: "y", meaning: "The truth is right as it is.", isPlain: true },
  correct: {
    label: "Correct",
    hotkey: "c",
    meaning: "Replace the key.",
    needs: { value: "the new key" },
    cites: true,
  },
  "also-accept": {
    label: "Also accept",
    hotkey: "a",
    meaning: "Another answer is right too.",
    needs: { value: "the other answer" },
    cites: true,
  },
  revise: {
    label: "Revise",
    hotkey: "r",
    meaning: "Change what a criterion asks for.",
    needs: { value: "the criterion" },
    cites: true,
  },
  "accept-edit": {
    label: "Council’s edit",
    hotkey: "e",
    meaning: "Make the change that the council agreed on, with its evidence.",
  },
  drop: { label: "Drop", hotkey: "d", meaning: "Remove the case.", cites: true },
  tag: {
    label: "Tag",
    hotkey: "t",
    meaning: "Only say why it fails. The dispute stays open.",
    needs: { tag: "a cause" },
    isPlain: true,
    leavesOpen: true,
  },
  "add-class": {
    label: "Add a class",
    hotkey: "n",
    meaning: "Add the mistake that it shows to the plan’s defect classes.",
    needs: { value: "a name", description: "a description" },
  },
  label: {
    label: "Label an event",
    hotkey: "l",
    meaning: "Say whether an event that a rule hit is malicious.",
    needs: { event: "an event", value: "a label" },
    leavesOpen: true,
  },
  undo: {
    label: "Undo",
    hotkey: "u",
    meaning: "Take back the last resolution, and restore its files.",
    leavesOpen: true,
  },
};

export function isKeyed(criterion: Criterion): criterion is KeyedCriterion {
  return "expected" in criterion && "accept" in criterion;
}

/** The criteria that an action can be aimed at. Nothing if it takes none. */
export function targetsOf(action: Action, { content }: CaseReview): Criterion[] | undefined {
  const criteria = content?.truth.criteria ?? [];
  if (action === "correct" || action === "also-accept") return criteria.filter(isKeyed);
  if (action === "label")
    return criteria.filter(({ check }) => check === "detection" || check === "exclusion");
  return action === "revise" ? criteria : undefined;
}

export function isOffered(action: Action, review: CaseReview): boolean {
  if (action === "undo") return review.resolutions.length > 0;
  if (action === "accept-edit") return review.seen.edit !== undefined;
  return review.content !== null && targetsOf(action, review)?.length !== 0;
}
