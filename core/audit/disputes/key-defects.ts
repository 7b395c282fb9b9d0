import type { Case, Task } from "../../../schemas/case.ts";
import { hasKey, type KeyedCriterion } from "../../../schemas/criterion.ts";
import { sameTasks, type PlacedCase } from "../../dataset/cases.ts";
import { criterionDefects, normalKey, optionsAlike } from "../../grading/checks.ts";
import { groupBy } from "../../base/values.ts";
import type { Suspicion } from "./suspicion.ts";

/** One of two keys is wrong, so each is wrong half the time. */
const CONFLICT_SCORE = 0.5;

/** A key that its own check cannot read, that names no answer, or that names one of two alike. */
export function invalidKey({ task, truth }: Case): Suspicion | undefined {
  const defects = truth.criteria
    .filter(hasKey)
    .flatMap((criterion) =>
      [...criterionDefects(criterion, task), ...repeatedOptions(criterion, task)].map((defect) =>
        truth.criteria.length > 1 ? `${criterion.id}: ${defect}` : defect,
      ),
    );
  if (defects.length === 0) return undefined;
  return { kind: "invalid-key", score: 1, reason: defects.join(" "), raised: true };
}

/** A sentence for each keyed option that occurs again under a label which the key rejects. */
export function repeatedOptions(criterion: KeyedCriterion, task: Task): string[] {
  if (criterion.check !== "choice") return [];
  const keys = normalKey(criterion, task);
  return keys.flatMap((key) => {
    const others = optionsAlike(task.input, key).filter((label) => !keys.includes(label));
    return others.length > 0
      ? `The keyed option ${key} occurs again as ${others.join(" and ")}, which the key rejects.`
      : [];
  });
}

/** By id, the cases that ask what another case asks, and accept something else. */
export function conflictingKeys(cases: readonly PlacedCase[]): Map<string, Suspicion> {
  const conflicts = new Map<string, Suspicion>();
  for (const alike of sameTasks(cases)) {
    for (const keys of groupBy(alike.flatMap(keysOf), ({ question }) => question).values()) {
      const [first] = keys;
      const dissenter = keys.find(({ accepted }) => accepted !== first?.accepted);
      if (!first || !dissenter) continue;
      for (const key of keys) {
        const other = key.accepted === first.accepted ? dissenter : first;
        const reason = `Case ${other.caseId} has the same task, but accepts ${other.accepted} where this one accepts ${key.accepted}.`;
        conflicts.set(key.caseId, {
          kind: "conflicting-keys",
          score: CONFLICT_SCORE,
          reason,
          raised: true,
        });
      }
    }
  }
  return conflicts;
}

interface Key {
  caseId: string;
  /** Two cases may set one task to test different parts of the reply. */
  question: string;
  accepted: string;
}

function keysOf({ caseId, content: { task, truth } }: PlacedCase): Key[] {
  return truth.criteria.filter(hasKey).map((criterion) => ({
    caseId,
    question: JSON.stringify([criterion.id, criterion.check, criterion.field]),
    accepted:
      normalKey(criterion, task)
        .sort()
        .map((key) => JSON.stringify(key))
        .join(" or ") || "nothing",
  }));
}
