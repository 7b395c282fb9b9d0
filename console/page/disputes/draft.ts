import type { Decided } from "../../../schemas/console/disputes.ts";
import type { CaseReview } from "../../../schemas/dispute.ts";
import type { Seen } from "../../../schemas/resolving.ts";
import type { Tag } from "../../../schemas/statement.ts";
import { useDraft } from "../components/index.ts";
import { ACTIONS, isKeyed, targetsOf, type Action } from "./actions.ts";

export interface Draft {
  /** The case as it was when the writing began, which is what a signature is held to. */
  seen: Seen;
  action?: Action;
  criterion?: string;
  /** By action and criterion, so that trying another action loses nothing. */
  values?: Record<string, string>;
  description?: string;
  event?: string;
  attack?: string;
  tag?: Tag;
  reason?: string;
  sources?: string;
  /** The query that is attached as evidence. */
  query?: string;
}

export interface Drafting {
  draft: Draft;
  criterion: string | undefined;
  value: string;
  edit: (changes: Partial<Draft>) => void;
  setValue: (value: string) => void;
  discard: () => void;
}

export function useDrafting(dataset: string, review: CaseReview): Drafting {
  const [text, setText, discard] = useDraft(`dispute:${dataset}:${review.case}`, "{}");
  const draft: Draft = { seen: review.seen, ...(JSON.parse(text) as Partial<Draft>) };
  const edit = (changes: Partial<Draft>): void => setText(JSON.stringify({ ...draft, ...changes }));

  const targets = (draft.action && targetsOf(draft.action, review))?.map(({ id }) => id) ?? [];
  const disputed = review.dispute?.answers.find(({ accepted }) => !accepted)?.criterion;
  const criterion = [draft.criterion, disputed, ...targets].find(
    (id) => id && targets.includes(id),
  );
  const slot = `${draft.action ?? ""}:${criterion ?? ""}`;
  return {
    draft,
    criterion,
    value: draft.values?.[slot] ?? startingValue(review, draft.action, criterion),
    edit,
    setValue: (value) => edit({ values: { ...draft.values, [slot]: value } }),
    discard,
  };
}

function startingValue(review: CaseReview, action?: Action, id?: string): string {
  if (action === "revise") return review.criteria.find((one) => one.id === id)?.yaml ?? "";
  const criterion = review.content?.truth.criteria.find((one) => one.id === id);
  if (!criterion || !isKeyed(criterion)) return "";
  const rejected = (review.dispute?.answers ?? [])
    .filter((group) => group.criterion === id && !group.accepted && group.answer !== null)
    .filter(({ givesKey }) => !givesKey)
    .sort((left, right) => right.weight - left.weight);
  return rejected[0]?.answer ?? "";
}

export function isOvertaken({ seen }: Draft, { seen: now }: CaseReview): boolean {
  return JSON.stringify(seen) !== JSON.stringify(now);
}

export function decidedOf(dataset: string, id: string, drafting: Drafting): Decided | undefined {
  const { draft, criterion, value } = drafting;
  const { seen, action, tag, query, reason = "", sources = "" } = draft;
  if (!action) return undefined;
  const { needs = {} } = ACTIONS[action];
  return {
    ...{ dataset, case: id, seen, action, criterion, tag, query },
    reason: reason.trim(),
    sources: sources.split(/\s+/).filter(Boolean),
    ...(needs.value && { value: value.trim() }),
    ...(needs.description && { description: draft.description?.trim() }),
    ...(needs.event && { event: draft.event?.trim(), attack: draft.attack?.trim() || undefined }),
  };
}

/** What the form still asks for, apart from a reason. */
export function lacking(decided: Decided): string | undefined {
  const { needs = {}, cites } = ACTIONS[decided.action];
  const missing = Object.entries(needs).find(([name]) => !decided[name as keyof typeof needs]);
  if (missing) return missing[1];
  return cites && !decided.sources?.length && !decided.query ? "evidence" : undefined;
}
