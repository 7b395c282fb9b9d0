import { z } from "zod";
import { Audit, Votes, type AuditChanges, type Finding } from "../../../../schemas/audit.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { JsonObject } from "../../system/json.ts";
import { doubtsOf, patternsOf, reasonUnder, type Doubt } from "./doubts.ts";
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
  const found = new Map<string, Finding>();
  for (const finding of findings) found.set(finding.case, finding);
  return found;
}

/** Visits the cases' findings in file order, each with the doubt that ranks it, unless it is fixed. */
function forEachFinding(
  { votes, panel }: Required<Pick<Audit, "votes" | "panel">>,
  findings: ReadonlyMap<string, Finding>,
  visit: (finding: Finding, doubt: Doubt | undefined) => void,
): void {
  const doubts = doubtsOf(votes, panel);
  const fixed = new Set(votes.fixed);
  votes.cases.forEach((id, at) => {
    const finding = findings.get(id);
    if (finding) visit(finding, fixed.has(id) ? undefined : doubts[at]);
  });
}

function inRankOrder(findings: Finding[]): Finding[] {
  return findings.sort((left, right) => right.score - left.score);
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
  const ranked: Finding[] = [];
  forEachFinding(audit, findings, (finding, doubt) => {
    ranked.push(
      doubt ? { ...finding, score: doubt.score, reason: reasonUnder(finding, doubt) } : finding,
    );
  });
  return { ...audit, findings: inRankOrder(ranked) };
}

/** Nothing unless the changes give back exactly `after`, with every score and in its order. */
export function changesBetween(base: Hash, before: Audit, after: Audit): AuditChanges | undefined {
  const { environmentHash, terms, votes, panel } = after;
  if (!votes || !panel) return undefined;
  const [earlier, present] = [byCase(before.findings), byCase(after.findings)];
  const isCarried = carriedTest();
  const [derivable, changed]: [Finding[], Finding[]] = [[], []];
  forEachFinding({ votes, panel }, present, (finding, doubt) => {
    if (doubt && (finding.score !== doubt.score || finding.reason !== reasonUnder(finding, doubt)))
      return;
    derivable.push(finding);
    const was = earlier.get(finding.case);
    if (!was || !isCarried(was, finding, doubt)) changed.push(finding);
  });
  inRankOrder(derivable);
  if (after.findings.some((finding, at) => finding !== derivable[at])) return undefined;

  const gone = before.findings.filter((was) => was.caseHash !== present.get(was.case)?.caseHash);
  return {
    format: 2,
    base,
    environmentHash,
    terms,
    edits: editsBetween(editable(before), editable(after)),
    removed: gone.map((was) => was.case).filter((id) => !present.has(id)),
    superseded: gone.map(({ case: id, score, reason }) => ({ case: id, score, reason })),
    findings: changed,
  };
}

/** Whether an earlier finding reads as the present one, once it is ranked anew. */
function carriedTest(): (was: Finding, now: Finding, doubt: Doubt | undefined) => boolean {
  // Many findings share one list of answers.
  const equals = new Map<unknown, unknown>();
  return (was, now, doubt) => {
    if (equals.get(was.answers) !== now.answers && !isSameJson(was.answers, now.answers))
      return false;
    equals.set(was.answers, now.answers);
    const { score, reason, answers } = now;
    const ranksAlike = doubt
      ? was.reason === reason || reasonUnder(was, doubt) === reason
      : was.reason === reason && was.score === score;
    return ranksAlike && isSameJson({ ...was, score, reason, answers }, now);
  };
}
