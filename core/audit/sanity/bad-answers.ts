import { hasKey, type KeyedCriterion } from "../../../schemas/criterion.ts";
import type { SanityCheck, Weakness } from "../../../schemas/sanity.ts";
import { hasEvidence } from "../../dataset/loading/conditions.ts";
import { gradeReply } from "../../grading/checks/index.ts";
import { graderOf, gradeRun, gradersOf, gradeWith } from "../../grading/grades/graders.ts";
import type { AnsweredRun, Setting } from "../../grading/criteria/run-check.ts";
import { verdictOf } from "../../grading/criteria/verdict.ts";
import { sha256 } from "../../base/system/hash.ts";
import { randomAnswers, replyOf, rightReply } from "./replies.ts";
import { isExecuted } from "./bad-rules.ts";
import { suitesOf } from "../../grading/suites/index.ts";
import type { GradeReply } from "../../grading/suites/suite.ts";

const BAD_AGENT = sha256("bad agent");

/** Agents that make no call, and say nothing, anything, or what they could only have been told. */
export async function badAnswers(setting: Setting): Promise<Weakness[]> {
  const { caseId, content } = setting.placed;
  const found = (check: SanityCheck, reason: string): Weakness[] => [
    { check, case: caseId, reason },
  ];
  if (await passes(setting, "")) return found("empty-answer", "An empty answer passes.");
  const random = await anyAnswerPasses(setting);
  if (random !== undefined) return found("random-answer", random);

  // A rule proves itself by running, however its author came by it.
  const needsInvestigation =
    hasEvidence(setting.environment) && !content.truth.criteria.some(isExecuted);
  if (needsInvestigation && (await passes(setting, rightReply(content)))) {
    const reason =
      "The right answer passes without a query. Add a `fact` or `citations` criterion.";
    return found("no-investigation", reason);
  }
  return [];
}

/** The agents that the case's suites bring. */
export async function badSuiteAgents(setting: Setting): Promise<Weakness[]> {
  const weaknesses: Weakness[] = [];
  const grade: GradeReply = async (criterion, reply) =>
    gradeWith(await graderOf(criterion, setting), badRun(setting, reply));
  for (const suite of suitesOf(setting.placed.content.truth.criteria)) {
    weaknesses.push(...((await suite.badAgents?.(setting, grade)) ?? []));
  }
  return weaknesses;
}

/** A lucky guess is in the nature of a question. A key that no guess can miss is not. */
async function anyAnswerPasses(setting: Setting): Promise<string | undefined> {
  const { task, truth } = setting.placed.content;
  const keyed = truth.criteria.filter(hasKey);
  const loose = keyed.filter(canBeLoose).find((criterion) =>
    randomAnswers(criterion, task).every((value) => {
      const reply = replyOf([{ field: criterion.field, value }]);
      return gradeReply(criterion, reply, task).outcome === "pass";
    }),
  );
  if (loose) return `Every random answer passes the criterion ${JSON.stringify(loose.id)}.`;
  if (keyed.length > 0) return undefined;
  for (const reply of randomAnswers(undefined, task)) {
    if (!(await passes(setting, reply))) return undefined;
  }
  return "Every random answer passes.";
}

/** One key cannot be every option, and knowing so saves reading them. */
function canBeLoose({ check, accept }: KeyedCriterion): boolean {
  return check !== "choice" || accept.length > 0;
}

async function passes(setting: Setting, output: string): Promise<boolean> {
  // None of these replies is a rule, so the evidence need not be opened to fail it.
  if (setting.placed.content.truth.criteria.some(isExecuted)) return false;
  // These agents conclude on a twin what they conclude on its original.
  const graders = (await gradersOf(setting)).filter(({ criterion }) => criterion.check !== "twin");
  const run = badRun(setting, output);
  const decisions = await gradeRun(graders, run, ({ outcome }) => outcome === "fail");
  return verdictOf(decisions.map(({ grade }) => grade)) === "passed";
}

function badRun({ placed: { caseId, taskHash } }: Setting, output: string): AnsweredRun {
  return { caseId, taskHash, variantHash: BAD_AGENT, round: 1, output, steps: [] };
}
