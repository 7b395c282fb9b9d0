import type { Case, Task } from "../../../schemas/case.ts";
import { hasKey, type KeyedCriterion } from "../../../schemas/criterion.ts";
import type { Gates } from "../../../schemas/plan.ts";
import type { Sanity, SanityCheck, Weakness } from "../../../schemas/sanity.ts";
import { groupBy, plural, truncate } from "../../base/values.ts";
import type { PlacedCase } from "../../dataset/cases.ts";
import { gradeReply, kindOf, nearMiss, typedKeys, type ValueKind } from "../../grading/checks.ts";
import { replyOf } from "./bad-answers.ts";

/** These look for the key within a reply. The others compare all of it, or measure a distance. */
const SEARCHING = new Set<KeyedCriterion["check"]>([
  "contains",
  "pattern",
  "number",
  "short-answer",
]);
/** A check that overlooks this many rivals overlooks them all, and the reply stays short. */
const MOST_RIVALS = 10;
const QUOTED_CHARACTERS = 60;

interface Target {
  caseId: string;
  task: Task;
  criterion: KeyedCriterion;
  check: KeyedCriterion["check"];
  kind: ValueKind | undefined;
  /** Among the peers that it last had, each bad agent's answer, if that passes. */
  tried?: { peers: string; passing: (string | undefined)[] };
}

interface BadAgent {
  check: SanityCheck;
  subject: string;
  /** `peers` are some of the environment's keys of the same kind. Nothing if it has no move. */
  answer: (criterion: KeyedCriterion, peers: readonly string[]) => string | undefined;
}

const BAD_AGENTS: BadAgent[] = [
  {
    check: "denied-key",
    subject: "A reply that denies the key",
    answer: ({ expected }) => `It is not ${expected}.`,
  },
  {
    check: "every-key",
    subject: "A list of the keys of its kind",
    answer(criterion, peers) {
      const [first, ...rest] = peers.filter((peer) => !typedKeys(criterion).includes(peer));
      if (first === undefined) return undefined;
      // This agent cannot know which key to put where a check reads the first or the last.
      return [first, criterion.expected, ...(rest.length > 0 ? rest : [first])].join(", ");
    },
  },
  {
    check: "near-miss",
    subject: "A near miss",
    answer(criterion) {
      // A tolerance is meant to pass one.
      const miss = criterion.check === "number" ? undefined : nearMiss(criterion.expected);
      return miss !== undefined && typedKeys(criterion).includes(miss) ? undefined : miss;
    },
  },
];

/**
 * The wrong replies that pass because they hold the key. The fault is the check's and not a
 * case's, so there is one weakness for each bad agent and check. It reads the cases alone.
 */
export function looseChecks(cases: readonly PlacedCase[]): Weakness[] {
  const targets: Target[] = [];
  for (const placed of cases) targets.push(...targetsOf(placed));
  const passes = BAD_AGENTS.map((): Target[] => []);
  const peersByKind = new Map(
    [...groupBy(targets, ({ kind }) => kind)].map(([kind, alike]) => {
      const peers = firstKeys(alike, MOST_RIVALS + 1);
      return [kind, { peers, name: JSON.stringify(peers) }];
    }),
  );
  for (const target of targets) {
    const { peers = [], name = "" } = peersByKind.get(target.kind) ?? {};
    if (target.tried?.peers !== name)
      target.tried = { peers: name, passing: passingAnswers(target, peers) };
    target.tried.passing.forEach((value, at) => {
      if (value !== undefined) passes[at]?.push(target);
    });
  }
  return BAD_AGENTS.flatMap(({ check, subject }, at) =>
    [...groupBy(passes[at] ?? [], (target) => target.check)].map(([name, own]) => {
      const ids = own.map(({ caseId }) => caseId).filter((id, place, all) => id !== all[place - 1]);
      const example = JSON.stringify(truncate(own[0]?.tried?.passing[at] ?? "", QUOTED_CHARACTERS));
      const reason = `${subject} passes \`${name}\` on ${plural(ids.length, "case")}, as ${example} does on case ${ids[0] ?? ""}. ${adviceFor(own)}`;
      return { check, case: null, reason, cases: ids };
    }),
  );
}

function passingAnswers(
  { criterion, task }: Target,
  peers: readonly string[],
): (string | undefined)[] {
  return BAD_AGENTS.map(({ answer }) => {
    const value = answer(criterion, peers);
    if (value === undefined) return undefined;
    const { outcome } = gradeReply(criterion, replyOf([{ field: criterion.field, value }]), task);
    return outcome === "pass" ? value : undefined;
  });
}

/** The loose checks that leave the sanity gate met, because the plan does not refuse them. */
export function looseWarnings(
  gates: Gates,
  cases: readonly PlacedCase[],
  sanity: Sanity | undefined,
): Weakness[] {
  return gates.looseChecks === "refuse" ? [] : [...looseChecks(cases), ...(sanity?.warnings ?? [])];
}

function firstKeys(targets: readonly Target[], most: number): string[] {
  const keys = new Set<string>();
  for (const { criterion } of targets) if (keys.add(criterion.expected).size === most) break;
  return [...keys];
}

/** A case that a decision left alone stays the same object, so it is not tried again. */
const knownTargets = new WeakMap<Case, Target[]>();

function targetsOf({ caseId, content }: PlacedCase): Target[] {
  const known = knownTargets.get(content);
  if (known) return known;
  const { task, truth } = content;
  const targets = truth.criteria
    .filter(hasKey)
    .filter(({ check, expected }) => SEARCHING.has(check) && expected.trim() !== "")
    .map((criterion) => ({
      caseId,
      task,
      criterion,
      check: criterion.check,
      kind: kindOf(criterion.expected),
    }));
  knownTargets.set(content, targets);
  return targets;
}

/** The targets have one check. */
function adviceFor(targets: readonly Target[]): string {
  const isShortAnswer = targets[0]?.check === "short-answer";
  const suited = isShortAnswer ? 0 : targets.filter(({ kind }) => kind !== undefined).length;
  if (suited === targets.length) return "Use `short-answer`.";
  return suited > 0
    ? "Use `short-answer`, and `judge` where the key is prose."
    : "Use `judge`, or shorten the keys to one value each for `short-answer`.";
}
