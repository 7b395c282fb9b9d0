import type { Case, Task } from "../../../schemas/case.ts";
import { hasKey, type KeyedCriterion } from "../../../schemas/criterion.ts";
import type { Gates } from "../../../schemas/plan.ts";
import type { Sanity, SanityCheck, Weakness } from "../../../schemas/sanity.ts";
import { plural, truncate } from "../../base/values.ts";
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
  for (const placed of cases) for (const target of targetsOf(placed)) targets.push(target);
  const peersByKind = peersAmong(targets);
  const passes = BAD_AGENTS.map(() => new Map<Target["check"], Passes>());
  for (const target of targets) {
    const { peers = [], name = "" } = peersByKind.get(target.kind) ?? {};
    if (target.tried?.peers !== name)
      target.tried = { peers: name, passing: passingAnswers(target, peers) };
    addPasses(passes, target, target.tried.passing);
  }
  return BAD_AGENTS.flatMap(({ check, subject }, at) =>
    [...(passes[at] ?? [])].map(([name, own]) => {
      const { ids } = own;
      const example = JSON.stringify(truncate(own.example, QUOTED_CHARACTERS));
      const reason = `${subject} passes \`${name}\` on ${plural(ids.length, "case")}, as ${example} does on case ${ids[0] ?? ""}. ${adviceFor(name, own)}`;
      return { check, case: null, reason, cases: ids };
    }),
  );
}

/** Where one bad agent passes one check. */
interface Passes {
  ids: string[];
  /** Its answer on the first of those cases. */
  example: string;
  criteria: number;
  /** Those of the criteria whose key is a value of a known kind. */
  ofKnownKind: number;
}

/** Both lists have an item for each bad agent. A case's targets follow each other. */
function addPasses(
  passes: readonly Map<Target["check"], Passes>[],
  { caseId, check, kind }: Target,
  passing: readonly (string | undefined)[],
): void {
  for (let at = 0; at < passing.length; at++) {
    const example = passing[at];
    if (example === undefined) continue;
    const own = passes[at]?.get(check) ?? { ids: [], example, criteria: 0, ofKnownKind: 0 };
    if (own.criteria === 0) passes[at]?.set(check, own);
    if (own.ids.at(-1) !== caseId) own.ids.push(caseId);
    own.criteria += 1;
    if (kind !== undefined) own.ofKnownKind += 1;
  }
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

/** By kind, the first few keys, and a name for that list. */
function peersAmong(
  targets: readonly Target[],
): Map<Target["kind"], { peers: string[]; name: string }> {
  const keysOf = new Map<Target["kind"], Set<string>>();
  for (const { kind, criterion } of targets) {
    const keys = keysOf.get(kind) ?? new Set<string>();
    if (keys.size === 0) keysOf.set(kind, keys);
    if (keys.size <= MOST_RIVALS) keys.add(criterion.expected);
  }
  return new Map(
    [...keysOf].map(([kind, [...peers]]) => [kind, { peers, name: JSON.stringify(peers) }]),
  );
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

function adviceFor(check: Target["check"], { criteria, ofKnownKind }: Passes): string {
  const suited = check === "short-answer" ? 0 : ofKnownKind;
  if (suited === criteria) return "Use `short-answer`.";
  return suited > 0
    ? "Use `short-answer`, and `judge` where the key is prose."
    : "Use `judge`, or shorten the keys to one value each for `short-answer`.";
}
