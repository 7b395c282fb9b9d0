import type { Decided } from "../../../schemas/console/disputes.ts";
import type { Criterion } from "../../../schemas/criterion.ts";
import type { CaseReview } from "../../../schemas/dispute.ts";
import type { Seen } from "../../../schemas/resolving.ts";
import type { Tag } from "../../../schemas/statement.ts";
import { useDraft } from "../components/index.ts";
import { ACTIONS, isKeyed, targetsOf, type Action } from "./actions.ts";
import { revisedYaml, type Entries } from "./criterion-forms.ts";

export interface Draft {
  /** The case as it was when the writing began, which is what a signature is held to. */
  seen: Seen;
  action?: Action;
  criterion?: string;
  /** By action and criterion, so that trying another action loses nothing. */
  values?: Partial<Record<string, string>>;
  /** By criterion, what was entered in the form that revises it. */
  forms?: Record<string, Entries>;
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
  criterion: Criterion | undefined;
  value: string;
  /** The value is the person's own text, and no longer follows a suggestion or a form. */
  isTyped: boolean;
  edit: (changes: Partial<Draft>) => void;
  setValue: (value: string | undefined) => void;
  discard: () => void;
}

export function draftName(where: Pick<Decided, "dataset" | "case">): string {
  return `dispute:${where.dataset}:${where.case}`;
}

export function useDrafting(dataset: string, review: CaseReview): Drafting {
  const [text, setText, discard] = useDraft(draftName({ dataset, case: review.case }), "{}");
  const draft: Draft = { seen: review.seen, ...(JSON.parse(text) as Partial<Draft>) };
  const edit = (changes: Partial<Draft>): void => setText(JSON.stringify({ ...draft, ...changes }));

  const targets = (draft.action && targetsOf(draft.action, review)) ?? [];
  const named = (id?: string): Criterion | undefined => targets.find((one) => one.id === id);
  const criterion = named(draft.criterion) ?? named(review.disputedCriterion) ?? targets[0];
  const slot = `${draft.action ?? ""}:${criterion?.id ?? ""}`;
  const typed = draft.values?.[slot];
  return {
    draft,
    criterion,
    value: typed ?? (criterion ? startingValue(review, draft, criterion) : ""),
    isTyped: typed !== undefined,
    edit,
    setValue: (value) => edit({ values: { ...draft.values, [slot]: value } }),
    discard,
  };
}

function startingValue(review: CaseReview, { action, forms }: Draft, criterion: Criterion): string {
  if (action === "revise") return revisedYaml(criterion, forms?.[criterion.id] ?? {});
  if (!isKeyed(criterion)) return "";
  const keys = [criterion.expected, ...(action === "correct" ? [] : criterion.accept)];
  const rejected = (review.dispute?.answers ?? [])
    .filter((group) => group.criterion === criterion.id && !group.accepted && !group.givesKey)
    .filter(({ answer }) => answer !== null && !keys.includes(answer))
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
    ...{ dataset, case: id, seen, action, criterion: criterion?.id, tag, query },
    reason: reason.trim(),
    sources: sources.split(/\s+/).filter(Boolean),
    ...(needs.value && { value: action === "revise" ? value : value.trim() }),
    ...(needs.description && { description: draft.description?.trim() }),
    ...(needs.event && { event: draft.event?.trim(), attack: draft.attack?.trim() || undefined }),
  };
}

/** What the form still asks for before it can say what would change. */
export function lacking(decided: Decided, { criterion }: Drafting): string | undefined {
  const { needs = {} } = ACTIONS[decided.action];
  const missing = Object.entries(needs).find(([name]) => !decided[name as keyof typeof needs]);
  const isUnchanged =
    decided.action === "revise" && criterion && decided.value === revisedYaml(criterion, {});
  return missing?.[1] ?? (isUnchanged ? "a change" : undefined);
}

export function lackingGrounds({ action, reason, sources, query }: Decided): string | undefined {
  const isUncited = ACTIONS[action].cites && !sources?.length && !query;
  return (
    [reason === "" && "a reason", isUncited && "evidence"].filter(Boolean).join(" and ") ||
    undefined
  );
}
