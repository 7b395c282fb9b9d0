// Runs live in a store, which a clone does not have. There, the previous audit speaks for them.
import type { AnswerGroup, CaseVotes, Coverage } from "../../../schemas/audit.ts";
import type { Case } from "../../../schemas/case.ts";
import { hasKey } from "../../../schemas/criterion.ts";
import { caseHash, type Environment } from "../../dataset/cases.ts";
import { gradeReply, normalKey } from "../../grading/checks.ts";
import { readPattern, type RecordedAudit } from "../../base/records.ts";
import { sum } from "../../base/values.ts";
import { contentKey } from "../../base/data.ts";
import { taskMark } from "./case-facts.ts";
import { isKeyValue } from "./commitments.ts";
import type { CarriedBallots } from "./findings.ts";
import { coverageOf } from "./coverage.ts";
import type { CollectedRuns } from "./runs-collector.ts";

/** What an earlier audit's runs still say, now that the environment was edited. */
export function carryOver(
  previous: RecordedAudit,
  { cases }: Environment,
): CollectedRuns & CarriedBallots {
  const marks = new Set(previous.tasks);
  const tested = cases.filter((placed) => marks.has(taskMark(placed)));
  const findings = new Map(previous.findings.map((finding) => [finding.case, finding]));
  const answersByCase = new Map<string, AnswerGroup[]>();
  const earlierBallots = ballotsIn(previous);
  const ballotsByCase = new Map<string, CaseVotes[1]>();
  for (const { caseId, content } of tested) {
    const finding = findings.get(caseId);
    const ballots = earlierBallots.get(caseId);
    if (!finding && ballots) ballotsByCase.set(caseId, ballots);
    if (!finding) continue;
    const isUnchanged = finding.caseHash === caseHash(content);
    answersByCase.set(caseId, isUnchanged ? finding.answers : regraded(finding.answers, content));
  }
  return {
    // No store has this digest, so whoever holds the runs will audit afresh.
    runsDigest: contentKey("runs", { carriedFrom: previous.id }),
    coverage:
      tested.length === cases.length
        ? narrowed(previous.coverage, cases.length)
        : coverageOf(cases.map(() => [])),
    // Only disputed cases keep their answers, which are too few to fit a panel to.
    panel: previous.panel,
    answers: cases.map(({ caseId }) => answersByCase.get(caseId) ?? []),
    ballotsByCase,
    sampledPasses: (previous.sample?.passes ?? []).filter((pass) =>
      tested.some(
        ({ caseId, content }) => caseId === pass.case && caseHash(content) === pass.caseHash,
      ),
    ),
  };
}

function ballotsIn({ votes }: RecordedAudit): Map<string, CaseVotes[1] | undefined> {
  const patterns = votes?.patterns.map(readPattern) ?? [];
  return new Map(votes?.cases.map((id, at) => [id, patterns[votes.patternOf[at] ?? 0]?.[1]]));
}

/** The replies are gone, but the answers that were read from them can meet the new key. */
function regraded(answers: readonly AnswerGroup[], { task, truth }: Case): AnswerGroup[] {
  return answers.flatMap(({ givesKey, ...group }) => {
    const criterion = truth.criteria.find(({ id }) => id === group.criterion);
    if (!criterion) return [];
    if (group.answer === null || !hasKey(criterion)) return group;
    if (givesKey && isKeyValue(criterion, group.answer, task)) return { ...group, givesKey };
    const accepted =
      normalKey(criterion, task).includes(group.answer) ||
      gradeReply({ ...criterion, field: undefined }, group.answer, task).outcome === "pass";
    return { ...group, accepted };
  });
}

/** Once cases were dropped, only the rounds that every case had are certain to be left. */
function narrowed(coverage: Coverage, cases: number): Coverage {
  if (cases === coverage.cases) return coverage;
  const variants = coverage.variants.map((variant) => ({
    ...variant,
    runs: variant.rounds * cases,
  }));
  return { ...coverage, cases, runs: sum(variants.map(({ runs }) => runs)), variants };
}
