import type { EventId } from "../../detections/event-id.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { groupBy } from "../../../base/values.ts";
import { measureBrittleness } from "./brittleness/measure.ts";
import { detectionScore, share } from "./formulas.ts";
import type { WrittenRule } from "./rule.ts";
import type { Expert, Truth } from "./truth.ts";

/** Begins the metric that counts a class's hits. */
export const CLASS_PREFIX = "hits:";

const READ_FOR_BRITTLENESS = ["sql", "sigma", "esql", "mql"] as const;

/** A figure that is undefined is left out. */
export type Metrics = Record<string, number>;

export interface Findings extends WrittenRule {
  hits: readonly EventId[];
  /** Absent for a rule that ran elsewhere. */
  mutationsCaught?: readonly EventId[];
}

/** The same measures for an agent's rule and for the expert's own. */
export async function measureRule(truth: Truth, expert: Expert, rule: Findings): Promise<Metrics> {
  const { labels, finders, classes, maliciousEvents } = truth;
  const { hits, mutationsCaught } = rule;
  const byMeaning = groupBy(hits, (id) => labels.meaningOf(id));
  const byClass = groupBy(hits, (id) => labels.byId.get(id)?.className);
  const right = byMeaning.get("malicious") ?? [];
  const wanted = new Set(expert.hits.filter((id) => labels.meaningOf(id) === "malicious"));
  const isUnique = (id: EventId): boolean => (finders.get(id) ?? 0) === Number(wanted.has(id));
  const counts = {
    truePositives: right.length,
    falsePositives: byMeaning.get("benign")?.length ?? 0,
    uniqueTruePositives: right.filter(isUnique).length,
  };
  const figures: [string, number | undefined][] = [
    ...Object.entries({
      hits: hits.length,
      ...counts,
      unknownHits: byMeaning.get("unknown")?.length ?? 0,
      score: detectionScore(counts),
      recall: share(right.length, maliciousEvents),
      overlap: share(right.filter((id) => wanted.has(id)).length, wanted.size),
      brittleness: await brittlenessOf(rule, truth),
      mutationRecall: mutationsCaught && share(mutationsCaught.length, expert.mutations.length),
    }),
    ...[...classes.keys()].map((name): [string, number] => [
      CLASS_PREFIX + name,
      byClass.get(name)?.length ?? 0,
    ]),
  ];
  return Object.fromEntries(
    figures.filter((figure): figure is [string, number] => figure[1] !== undefined),
  );
}

/** A rule whose text cannot be read still has its hits. */
async function brittlenessOf(rule: WrittenRule, { sigma }: Truth): Promise<number | undefined> {
  const language = READ_FOR_BRITTLENESS.find((known) => known === rule.language);
  try {
    return language && (await measureBrittleness(rule.text, language, sigma)).brittleness;
  } catch (error) {
    if (error instanceof GroundsealError && error.code === "invalid-input") return undefined;
    throw error;
  }
}
