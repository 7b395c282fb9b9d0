import { z } from "zod";
import { Audit, Votes, type AuditChanges, type Finding } from "../../../../schemas/audit.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { JsonObject } from "../../system/json.ts";
import { doubtsOf, patternsOf, reranked } from "./doubts.ts";
import { applyEdits, editsBetween, isSameJson } from "./edits.ts";

/** What edits apply to. Each case has its pattern spelled out, so that none is renumbered. */
const Edited = Audit.omit({ environmentHash: true, terms: true, findings: true })
  .required({ panel: true })
  .extend({
    votes: Votes.pick({ cases: true, fixed: true }).extend({ patterns: z.array(z.string()) }),
  });

/** A copy, which edits may change. */
function editable(audit: Audit & { id?: Hash }): JsonObject {
  const { id, environmentHash, terms, findings, tasks, votes, ...rest } = audit;
  const patterns = votes?.patternOf.map((place) => votes.patterns[place]);
  return {
    ...structuredClone(rest),
    tasks: tasks?.slice(),
    votes: votes && { cases: votes.cases.slice(), fixed: votes.fixed.slice(), patterns },
  };
}

function byCase(findings: readonly Finding[]): Map<string, Finding> {
  return new Map(findings.map((finding) => [finding.case, finding]));
}

/** Gives findings the scores and the order that an audit's votes call for. */
function rankerOf({
  votes,
  panel,
}: Required<Pick<Audit, "votes" | "panel">>): (findings: Map<string, Finding>) => Finding[] {
  const doubts = doubtsOf(votes, panel);
  const fixed = new Set(votes.fixed);
  return (findings) =>
    votes.cases
      .flatMap((id, at) => {
        const [finding, doubt] = [findings.get(id), doubts[at]];
        return finding && doubt && !fixed.has(id) ? reranked(finding, doubt) : (finding ?? []);
      })
      .sort((left, right) => right.score - left.score);
}

/** The audit that a whole record and some changes, oldest first, add up to. It uses the changes up. */
export function withChanges(whole: Audit, chain: readonly AuditChanges[]): Audit {
  const newest = chain.at(-1);
  if (!newest) return whole;
  const edited = editable(whole);
  const findings = byCase(whole.findings);
  for (const changes of chain) {
    applyEdits(edited, changes.edits);
    for (const id of changes.removed) findings.delete(id);
    for (const finding of changes.findings) findings.set(finding.case, finding);
  }
  const {
    votes: { cases, patterns, fixed },
    ...rest
  } = Edited.parse(edited);
  const { environmentHash, terms } = newest;
  const audit = {
    ...rest,
    environmentHash,
    terms,
    votes: { cases, ...patternsOf(patterns), fixed },
  };
  return { ...audit, findings: rankerOf(audit)(findings) };
}

/** Nothing unless the changes give back exactly `after`, with every score and in its order. */
export function changesBetween(base: Hash, before: Audit, after: Audit): AuditChanges | undefined {
  const { environmentHash, terms, votes, panel } = after;
  if (!votes || !panel) return undefined;
  const rank = rankerOf({ votes, panel });
  const present = byCase(after.findings);
  if (!isSameJson(rank(present), after.findings)) return undefined;

  const carried = byCase(rank(byCase(before.findings)));
  return {
    format: 2,
    base,
    environmentHash,
    terms,
    edits: editsBetween(editable(before), editable(after)),
    removed: before.findings.flatMap(({ case: id }) => (present.has(id) ? [] : id)),
    superseded: before.findings
      .filter((finding) => finding.caseHash !== present.get(finding.case)?.caseHash)
      .map(({ case: id, score, reason }) => ({ case: id, score, reason })),
    findings: after.findings.filter((finding) => !isSameJson(finding, carried.get(finding.case))),
  };
}
