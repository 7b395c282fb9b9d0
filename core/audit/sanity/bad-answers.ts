import { hasKey, type Criterion, type KeyedCriterion } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import type { SanityCheck, Weakness } from "../../../schemas/sanity.ts";
import type { Step } from "../../../schemas/transcript.ts";
import { hasEvidence, type PlacedCase } from "../../dataset/cases.ts";
import {
  alternativesOf,
  gradeReply,
  listedOptions,
  verdictOf,
  type AnsweredRun,
  type Setting,
} from "../../grading/checks.ts";
import { graderOf, gradersOf, gradeWith, suitesOf, type GradeReply } from "../../grading/grades.ts";
import { sha256 } from "../../base/data.ts";
import type { Case, Task } from "../../../schemas/case.ts";
import { groupBy, truncate } from "../../base/values.ts";
import { openCaseMemo, type CaseMemo, type MemoSetting } from "../memos/case-memo.ts";
import { isExecuted } from "./bad-rules.ts";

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
      "The right answer passes without a query. Add a `fact` with `stated: true` and a `maxLength`, or `citations` with `required` and `maxIrrelevant`.";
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

/** `stepsFor` gives the calls that a criterion is shown. */
export async function passes(
  setting: Setting,
  output: string,
  stepsFor: (criterion: Criterion) => Step[] = () => [],
): Promise<boolean> {
  // None of these replies is a rule, so the evidence need not be opened to fail it.
  if (setting.placed.content.truth.criteria.some(isExecuted)) return false;
  // These agents conclude on a twin what they conclude on its original.
  const graders = (await gradersOf(setting)).filter(({ criterion }) => criterion.check !== "twin");
  const grades: Grade[] = [];
  for (const { criterion, grader } of graders) {
    const grade = await gradeWith(grader, {
      ...badRun(setting, output),
      steps: stepsFor(criterion),
    });
    if (grade.outcome === "fail") return false;
    grades.push(grade);
  }
  return verdictOf(grades) === "passed";
}

function badRun({ placed: { caseId, taskHash } }: Setting, output: string): AnsweredRun {
  return { caseId, taskHash, variantHash: BAD_AGENT, round: 1, output, steps: [] };
}

/** Of 20 fair coins, 18 or more fall alike once in 2,500 times. */
const FEWEST_CASES = 20;
const NEARLY_ALL = 0.9;
const CANDIDATES = 5;

/** Only keys count here: an agent can investigate well and still always conclude the same. */
export async function constantAnswer(setting: MemoSetting): Promise<Weakness[]> {
  const keyed = setting.environment.cases.filter(
    ({ content: { truth, twinOf } }) => twinOf === undefined && truth.criteria.some(hasKey),
  );
  if (keyed.length < FEWEST_CASES) return [];
  for (const [place, reply] of commonestAnswers(keyed).entries()) {
    const memo = await openCaseMemo<Outcome>(setting, `constant-${place}`, { inputs: reply });
    const passed = passesIfNearlyAll(reply, setting.environment.cases, keyed.length, memo);
    await memo.close();
    if (passed === undefined) continue;
    const reason = `The constant answer ${truncate(reply, 80)} is right on ${passed} of ${keyed.length} cases. Add cases with other keys.`;
    return [{ check: "constant-answer", case: null, reason }];
  }
  return [];
}

function commonestAnswers(cases: readonly PlacedCase[]): string[] {
  const counts = new Map<string, number>();
  for (const alike of groupBy(cases, ({ content }) => content.truth).values()) {
    for (const answer of alike[0] ? acceptedReplies(alike[0].content) : [])
      counts.set(answer, (counts.get(answer) ?? 0) + alike.length);
  }
  return [...counts]
    .sort(([, left], [, right]) => right - left)
    .slice(0, CANDIDATES)
    .map(([answer]) => answer);
}

function acceptedReplies(content: Case): string[] {
  const replies = [replyOf(keyParts(content))];
  for (const { field, accept } of content.truth.criteria.filter(hasKey))
    for (const value of accept) replies.push(replyOf([{ field, value }]));
  return replies;
}

interface Outcome {
  isMissed: boolean;
}

/** Most replies are given up after a tenth or a fifth of the cases. */
function passesIfNearlyAll(
  reply: string,
  cases: readonly PlacedCase[],
  keyed: number,
  memo: CaseMemo<Outcome>,
): number | undefined {
  const misses = ({ task, truth, twinOf }: Case): boolean =>
    twinOf === undefined &&
    truth.criteria.filter(hasKey).some((one) => gradeReply(one, reply, task).outcome !== "pass");
  let possible = keyed;
  for (const [at, placed] of cases.entries()) {
    const { isMissed } = memo.known[at] ?? memo.set(placed, { isMissed: misses(placed.content) });
    if (isMissed && --possible / keyed < NEARLY_ALL) return undefined;
  }
  return possible;
}

const RANDOM_NUMBERS = ["0.37", "6", "48", "915"];
const RANDOM_SCORES = ["0.4", "3.7", "6.1", "9.9"];
const RANDOM_TEXTS = ["one", "two", "three", "four"].map(gibberish);

/** Eight words of random letters, the same on every machine. */
function gibberish(seed: string): string {
  const letters = Array.from(Buffer.from(sha256(seed) + sha256(`${seed}.`), "hex"), (byte) =>
    String.fromCharCode("a".charCodeAt(0) + (byte % 26)),
  );
  return letters.join("").replace(/.{8}(?!$)/g, "$& ");
}

/** What an agent that answers at random might say: every option, or else a few draws. */
function randomAnswers(criterion: KeyedCriterion | undefined, task: Task): string[] {
  if (criterion?.check === "number") return RANDOM_NUMBERS;
  if (criterion?.check === "cvss") return RANDOM_SCORES;
  if (criterion?.check !== "choice") return RANDOM_TEXTS;
  const options = criterion.choices ?? [...listedOptions(task.input).keys()];
  return options.length > 0 ? options : RANDOM_TEXTS;
}

interface Part {
  field: string | undefined;
  value: string | string[];
}

/** One reply that holds each part where its criterion looks for it. */
export function replyOf(parts: readonly Part[]): string {
  const [{ field, value } = {}] = parts;
  if (parts.length === 1 && field === undefined && typeof value === "string") return value;
  const fields = parts.flatMap(({ field, value }) => (field === undefined ? [] : [[field, value]]));
  const prose = parts.flatMap(({ field, value }) => (field === undefined ? value : []));
  const json = fields.length > 0 ? [JSON.stringify(Object.fromEntries(fields))] : [];
  return [...json, ...prose].join("\n");
}

export function keyParts({ truth }: Case): Part[] {
  return truth.criteria.filter(hasKey).map(({ field, expected }) => ({ field, value: expected }));
}

/** The reply of an agent that was told the truth. */
function rightReply(content: Case): string {
  const claims = content.truth.criteria.flatMap((criterion): Part[] => {
    if (criterion.check !== "citations") return [];
    const ids = criterion.required.flatMap((wanted) => alternativesOf(wanted).slice(0, 1));
    return [{ field: criterion.field, value: ids }];
  });
  return replyOf([...claims, ...keyParts(content)]);
}
