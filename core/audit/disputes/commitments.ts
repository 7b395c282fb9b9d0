// `exact` and `contains` keep a reply's words, or nothing, so their grades cannot show that four
// sentences give one value. The replies are read for it here, which leaves every grade as it is.
import type { Case, Task } from "../../../schemas/case.ts";
import type { Criterion, CriterionOf, KeyedCriterion } from "../../../schemas/criterion.ts";
import type { Grade } from "../../../schemas/grade.ts";
import type { Store } from "../../base/store.ts";
import { compareBytewise } from "../../base/system.ts";
import { groupBy, unique } from "../../base/values.ts";
import {
  kindOf,
  normalValue,
  normalValues,
  readShortAnswer,
  replyText,
  shortForm,
  statedValue,
  typedKeys,
} from "../../grading/checks.ts";
import { boundedBatches, type GradedRun } from "../../grading/grades.ts";

type ValueCriterion = CriterionOf<"short-answer" | "contains" | "exact">;

/** The one value that a reply gave, though it did not pass. */
export interface Commitment {
  value: string;
  /** It is the key, so the check rejected only the wording. */
  isKey: boolean;
}

interface Rejected {
  run: GradedRun;
  grade: Grade;
}

/** Reading a reply costs far more than comparing bare words, which agree as they are. */
const ONE_WORD = /^[\p{L}\p{N}]+$/u;
/** A longer reply takes too long for every audit, and a part of it may say what the rest takes back. */
const MAX_REPLY_BYTES = 256 * 1024;

export function asksForValue(criterion: Criterion): criterion is ValueCriterion {
  return ["short-answer", "contains", "exact"].includes(criterion.check);
}

/** Whether a commitment's value is one that the criterion accepts. */
export function isKeyValue(criterion: KeyedCriterion, value: string, task: Task): boolean {
  return normalValues(typedKeys(criterion), task).map(shortForm).includes(value);
}

/** For each criterion in order, by the run's serial, what its reply committed to. */
export async function readCommitments(
  store: Store,
  { task, truth }: Case,
  runs: readonly GradedRun[],
): Promise<ReadonlyMap<number, Commitment>[]> {
  const commitments: ReadonlyMap<number, Commitment>[] = [];
  for (const [position, criterion] of truth.criteria.entries()) {
    const rejected = runs.flatMap((run) => {
      const grade = run.grades[position];
      const isReadable = run.outcome === "answered" && run.outputBytes <= MAX_REPLY_BYTES;
      return grade && isReadable && mayHoldValue(grade) ? { run, grade } : [];
    });
    const isWorded = rejected.some(({ grade }) => !ONE_WORD.test(grade.answer ?? ""));
    const isRead = isWorded && asksForValue(criterion);
    commitments.push(isRead ? await commitmentsOn(store, criterion, task, rejected) : new Map());
  }
  return commitments;
}

function mayHoldValue({ outcome, abstained, pending }: Grade): boolean {
  return (outcome === "fail" || outcome === "unsettled") && !abstained && !pending;
}

/** Of the ways to read a reply, the one holds that gives the value which most replies give. */
async function commitmentsOn(
  store: Store,
  criterion: ValueCriterion,
  task: Task,
  rejected: readonly Rejected[],
): Promise<Map<number, Commitment>> {
  const keys = typedKeys(criterion);
  const commitments = new Map<number, Commitment>();
  const readings = new Map<number, string[]>();
  for await (const { run, grade, text } of withReplies(store, criterion, rejected)) {
    const { result, value } = readShortAnswer(text, keys, task);
    if (result !== "right" || value === undefined) {
      const values = [value, otherValue(text, keys, task)].flatMap((one) => one ?? []);
      readings.set(run.serial, unique(values.map((one) => kept(one, text, criterion))));
    } else if (grade.answer === undefined || normalValue(grade.answer) !== value) {
      // The bare key in another spelling stays a rival, because `accept` may lack it.
      commitments.set(run.serial, { value: kept(value, text, criterion), isKey: true });
    }
  }

  const leader = commonest([...readings.values()]);
  if (leader === undefined) return commitments;
  for (const [serial, values] of readings) {
    const value = values.includes(leader) ? leader : values[0];
    if (value !== undefined) commitments.set(serial, { value, isKey: false });
  }
  // A name has no syntax, so a reply may be seen to give it only once it is known from another.
  const unread = rejected.filter(({ run }) =>
    readings.get(run.serial)?.every((value) => value !== leader && leader.includes(value)),
  );
  for await (const { run, text } of withReplies(store, criterion, unread)) {
    if (readShortAnswer(text, [leader], task).result === "right")
      commitments.set(run.serial, { value: leader, isKey: false });
  }
  return commitments;
}

async function* withReplies(
  store: Store,
  { field }: ValueCriterion,
  rejected: readonly Rejected[],
): AsyncGenerator<Rejected & { text: string }> {
  for (const batch of boundedBatches(rejected)) {
    const replies = await store.outputs(batch.map(({ run }) => run.serial));
    for (const one of batch)
      yield { ...one, text: replyText(replies.get(one.run.serial) ?? "", field) ?? "" };
  }
}

/** The reply's value whatever its kind, since a wrong key may be of the wrong kind. */
function otherValue(text: string, keys: readonly string[], task: Task): string | undefined {
  // Where the answer is prose, replies that name one value may still say different things of it.
  if (keys.length > 0 && keys.every((key) => kindOf(key) === undefined)) return undefined;
  const value = statedValue(text, task);
  return keys.some((key) => normalValue(key) === value) ? undefined : value;
}

/** A value as it is kept: as spelled if the check minds case, and as a copy, which frees the reply. */
function kept(value: string, text: string, criterion: ValueCriterion): string {
  const mindsCase = "caseSensitive" in criterion && criterion.caseSensitive;
  const at = mindsCase ? text.toLowerCase().indexOf(value) : -1;
  const spelled = at < 0 ? value : text.slice(at, at + value.length);
  return structuredClone(shortForm(spelled.toLowerCase() === value ? spelled : value));
}

/**
 * Of values that as many replies give, the one of the key's kind, unless another contains it: a
 * URL, and not the domain within it. No order of the runs changes it.
 */
function commonest(readings: readonly string[][]): string | undefined {
  const ranked = [...groupBy(readings.flat(), (value) => value)]
    .map(([value, { length: runs }]) => ({ value, runs }))
    .sort((a, b) => b.runs - a.runs || compareBytewise(a.value, b.value));
  const tied = ranked.filter(({ runs }) => runs === ranked[0]?.runs).map(({ value }) => value);
  const firsts = new Set(readings.map(([first]) => first));
  const guided = tied.find((value) => firsts.has(value)) ?? tied[0];
  return tied.find((value) => value !== guided && value.includes(guided ?? "")) ?? guided;
}
