import type { Grade } from "../../../schemas/grade.ts";
import { dialectOf } from "../../environments/evidence.ts";
import { plural, truncate, unique } from "../../base/values.ts";
import { sha256, shortHash } from "../../base/data.ts";
import type { Answer, DetectionSetup } from "./setup.ts";
import { showId, type EventId } from "./event-id.ts";
import { execute } from "./execute.ts";
import { coverageOf, sortHits, type Coverage, type SortedHits } from "./score.ts";
import { catches, type Variation } from "./variations.ts";

const MAX_LISTED = 20;
const MAX_NAMED = 3;

interface Findings extends SortedHits, Coverage {
  hits: ReadonlySet<EventId>;
  variations: number;
  missedVariations: string[];
}

export async function gradeDetection(
  setup: DetectionSetup,
  variations: readonly Variation[],
  answer: Answer | undefined,
): Promise<Grade> {
  if (!answer) return { ...failure("The reply holds no rule."), unparsed: true };
  const { language } = setup.criterion;
  const native = dialectOf(setup.scope.definition).language;
  const written = answer.written.language === "condition" ? native : answer.written.language;
  if (language && language !== written) return failure(`It is ${written}, not ${language}.`);
  const execution = await execute(setup.scope, answer);
  if (!execution.ok) return failure(`The rule cannot be used. ${truncate(execution.message, 500)}`);

  const { hits } = execution;
  const sorted = sortHits(setup, hits);
  const noise = sorted.benign.length + sorted.unknown.length;
  const missedVariations: string[] = [];
  for (const variation of variations) {
    if (!(await catches(setup, variation, answer, noise))) missedVariations.push(variation.name);
  }
  const counts = { hits, variations: variations.length, missedVariations };
  return gradeOf(setup, { ...sorted, ...coverageOf(setup, hits), ...counts });
}

/** It has a recall, so that a variant's mean is not raised by the rules that it got wrong. */
function failure(reason: string): Grade {
  return { outcome: "fail", reason, metrics: { recall: 0 } };
}

function gradeOf(setup: DetectionSetup, findings: Findings): Grade {
  const { missed, benign, unknown, missedVariations } = findings;
  const listed = (ids: EventId[]): string[] => ids.slice(0, MAX_LISTED).map(showId);
  const measured = {
    answer: normalForm(findings),
    metrics: metricsOf(findings),
    events: {
      missed: listed(missed.map(({ id }) => id)),
      wronglyHit: listed(benign),
      unknown: listed(unknown),
      missedVariations: missedVariations.slice(0, MAX_LISTED),
    },
  };
  const faults = faultsOf(setup, findings);
  if (faults.length > 0) return { outcome: "fail", reason: faults.join(" "), ...measured };
  if (unknown.length === 0) return { outcome: "pass", ...measured };
  const reason = `It hits ${plural(unknown.length, "event")} with no label: ${some(unknown.map(showId))}. \`groundseal labels\` lists them.`;
  return { outcome: "unsettled", reason, ...measured };
}

function faultsOf({ criterion }: DetectionSetup, findings: Findings): string[] {
  const { recall, missed, benign, variations, missedVariations } = findings;
  const { falsePositives, recallOf, variationRecall = criterion.recall } = criterion;
  const faults: string[] = [];
  if (recall < criterion.recall) {
    const names = missed.map(
      ({ id, attack }) => (recallOf === "attacks" ? attack : undefined) ?? `event ${showId(id)}`,
    );
    faults.push(`It misses ${some(unique(names))}.`);
  }
  if (benign.length > falsePositives) {
    const allowed = falsePositives > 0 ? `, where ${falsePositives} may be` : "";
    const count = plural(benign.length, "benign event");
    faults.push(`It hits ${count}${allowed}: ${some(benign.map(showId))}.`);
  }
  if (variations > 0 && (variations - missedVariations.length) / variations < variationRecall) {
    const count = `${missedVariations.length} of ${plural(variations, "hidden variation")}`;
    faults.push(`It misses ${count}: ${some(missedVariations)}.`);
  }
  return faults;
}

function metricsOf(findings: Findings): Record<string, number> {
  const { hits, wanted, benign, unknown, attacks, attacksCaught, recall, variations } = findings;
  const decided = wanted.length + benign.length;
  const variationsCaught = variations - findings.missedVariations.length;
  return {
    hits: hits.size,
    truePositives: wanted.length,
    falsePositives: benign.length,
    unknownHits: unknown.length,
    attacks,
    attacksCaught,
    recall,
    ...(decided > 0 && { precision: wanted.length / decided }),
    ...(variations > 0 && { variations, variationsCaught }),
  };
}

/** Equal for rules that behave alike, however they are written. */
function normalForm({ hits, missedVariations }: Findings): string {
  const digest = shortHash(sha256(JSON.stringify([[...hits].sort(), missedVariations])));
  const missed = missedVariations.length;
  const misses = missed > 0 ? `, misses ${plural(missed, "variation")}` : "";
  return `${plural(hits.size, "hit")}${misses} (${digest})`;
}

function some(names: readonly string[]): string {
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
