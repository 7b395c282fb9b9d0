import { z } from "zod";
import { Audit, Finding, type AuditChanges } from "../../../../schemas/audit.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { JsonObject } from "../../system/json.ts";
import { doubtsOf, patternsOf, reasonUnder, type Doubt } from "./doubts.ts";
import { applyEdits, editsBetween, isSameJson } from "./edits.ts";

/** A list with a text for each case. As a schema of its own, each item would take far longer. */
const Texts = z.custom<string[]>(
  (list) => Array.isArray(list) && list.every((item) => typeof item === "string"),
);

/** What edits apply to. Each case has its pattern spelled out, so that none is renumbered. */
const Edited = Audit.omit({ environmentHash: true, terms: true, findings: true })
  .required({ panel: true })
  .extend({
    tasks: Texts.optional(),
    votes: z.object({ cases: Texts, patterns: Texts, fixed: Texts }),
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

/** By case, where each is in the votes, which is its place in the files. */
function placesOf(cases: readonly string[]): Map<string, number> {
  const places = new Map<string, number>();
  cases.forEach((id, at) => places.set(id, at));
  return places;
}

/** In the order of the cases, the doubt that ranks each one's finding, unless that is fixed. */
function rankingDoubts(
  { votes, panel }: Required<Pick<Audit, "votes" | "panel">>,
  places: ReadonlyMap<string, number>,
): (Doubt | undefined)[] {
  const doubts: (Doubt | undefined)[] = doubtsOf(votes, panel).slice();
  for (const at of votes.fixed.flatMap((id) => places.get(id) ?? [])) doubts[at] = undefined;
  return doubts;
}

/** The audit that a whole record and some changes, oldest first, add up to. It uses the changes up. */
export function withChanges(whole: Audit, chain: readonly AuditChanges[]): Audit {
  const newest = chain.at(-1);
  if (!newest) return whole;
  const edited = editable(whole);
  for (const { edits } of chain) applyEdits(edited, edits);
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
  const places = placesOf(cases);
  const standing = new Array<Finding | undefined>(cases.length).fill(undefined);
  function put(id: string, finding: Finding | undefined): void {
    const at = places.get(id);
    if (at !== undefined) standing[at] = finding;
  }
  for (const finding of whole.findings) put(finding.case, finding);
  for (const { removed, findings } of chain) {
    for (const id of removed) put(id, undefined);
    for (const finding of findings) put(finding.case, finding);
  }
  const doubts = rankingDoubts(audit, places);
  const findings = standing
    .map((finding, at) => finding && rankedBy(doubts[at], finding))
    .filter((finding) => finding !== undefined);
  return { ...audit, findings: findings.sort((left, right) => right.score - left.score) };
}

function rankedBy(doubt: Doubt | undefined, finding: Finding): Finding {
  if (!doubt) return finding;
  // On Node 20, this takes a tenth of the time of spreading.
  const ranked = Object.assign({}, finding);
  ranked.score = doubt.score;
  ranked.reason = reasonUnder(finding, doubt);
  return ranked;
}

/** Nothing unless the changes give back exactly `after`, with every score and in its order. */
export function changesBetween(base: Hash, before: Audit, after: Audit): AuditChanges | undefined {
  const { environmentHash, terms, votes, panel } = after;
  if (!votes || !panel) return undefined;
  const places = placesOf(votes.cases);
  const doubts = rankingDoubts({ votes, panel }, places);
  const present = inFileOrder(after.findings, places, doubts);
  if (!present) return undefined;

  const isCarried = carriedTest();
  const changed = present.slice();
  const [removed, superseded]: [string[], AuditChanges["superseded"]] = [[], []];
  for (const was of before.findings) {
    const at = places.get(was.case) ?? present.length;
    const now = present[at];
    if (!now) removed.push(was.case);
    if (was.caseHash !== now?.caseHash)
      superseded.push({ case: was.case, score: was.score, reason: was.reason });
    else if (isCarried(was, now, doubts[at])) changed[at] = undefined;
  }
  return {
    format: 2,
    base,
    environmentHash,
    terms,
    edits: editsBetween(editable(before), editable(after)),
    removed,
    superseded,
    findings: changed.filter((finding) => finding !== undefined),
  };
}

/** Each case's finding. Nothing unless ranking them anew would give these, in this order. */
function inFileOrder(
  findings: readonly Finding[],
  places: ReadonlyMap<string, number>,
  doubts: readonly (Doubt | undefined)[],
): (Finding | undefined)[] | undefined {
  const placed = new Array<Finding | undefined>(doubts.length).fill(undefined);
  let [lastScore, lastPlace] = [Infinity, -1];
  for (const finding of findings) {
    const { score, reason } = finding;
    const at = places.get(finding.case);
    if (at === undefined || placed[at]) return undefined;
    const doubt = doubts[at];
    const follows = score < lastScore || (score === lastScore && at > lastPlace);
    const isDerived = !doubt || (score === doubt.score && reason === reasonUnder(finding, doubt));
    if (!follows || !isDerived) return undefined;
    placed[at] = finding;
    lastScore = score;
    lastPlace = at;
  }
  return placed;
}

const OTHER_MEMBERS = Finding.keyof().exclude([
  "case",
  "caseHash",
  "score",
  "reason",
  "answers",
]).options;

/** Whether an earlier finding on a case that is unchanged reads as the present one, once it is ranked anew. */
function carriedTest(): (was: Finding, now: Finding, doubt: Doubt | undefined) => boolean {
  // Many findings share one list of answers.
  const equals = new Map<unknown, unknown>();
  return (was, now, doubt) => {
    if (equals.get(was.answers) !== now.answers) {
      if (!isSameJson(was.answers, now.answers)) return false;
      equals.set(was.answers, now.answers);
    }
    const ranksAlike = doubt
      ? was.reason === now.reason || reasonUnder(was, doubt) === now.reason
      : was.reason === now.reason && was.score === now.score;
    return ranksAlike && hasSameOtherMembers(was, now);
  };
}

function hasSameOtherMembers(was: Finding, now: Finding): boolean {
  for (const name of OTHER_MEMBERS) if (!isSameJson(was[name], now[name])) return false;
  return true;
}
