import type { ExecutedCriterion } from "../../../schemas/criteria/detection.ts";
import type { Criterion } from "../../../schemas/criterion.ts";
import type { Weakness } from "../../../schemas/sanity.ts";
import {
  gradeDetection,
  noisyRule,
  preparer,
  type DetectionSetup,
  type Variation,
} from "../../grading/detections.ts";
import { dialectOf, type Rule } from "../../environments/evidence.ts";
import type { Setting } from "../../grading/checks.ts";
import { unique } from "../../base/values.ts";
import { rowsOf } from "./evidence-view.ts";

const MOST_EVENTS_COPIED = 200;
const TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:/;

export function isExecuted(criterion: Criterion): criterion is ExecutedCriterion {
  return criterion.check === "detection" || criterion.check === "exclusion";
}

/** Rules that understand nothing of the attack. Each criterion must fail them by itself. */
export async function badRules(setting: Setting): Promise<Weakness[]> {
  const { caseId, content } = setting.placed;
  const weaknesses: Weakness[] = [];
  for (const criterion of content.truth.criteria.filter(isExecuted)) {
    // What can be said in SQL can be said in Sigma, so the language is no defence.
    const { setup, variations } = await preparer({ ...criterion, language: undefined }, setting)();
    const name = JSON.stringify(criterion.id);
    if (await passes(setup, variations, everything(setup))) {
      const rule = criterion.check === "exclusion" ? "excludes nothing" : "matches everything";
      const reason = `A rule that ${rule} passes the criterion ${name}. ${againstEverything(criterion)}`;
      weaknesses.push({ check: "match-everything", case: caseId, reason });
    } else if (
      (await passes(setup, variations, copiedIds(setup))) ||
      (await passes(setup, variations, await copiedValues(setup)))
    ) {
      const reason = `A rule of literals copied from the attack passes the criterion ${name}. ${againstLiterals(criterion, variations)}`;
      weaknesses.push({ check: "copied-literals", case: caseId, reason });
    }
  }
  return weaknesses;
}

function againstEverything({ falsePositives }: ExecutedCriterion): string {
  return falsePositives > 0
    ? `Lower \`falsePositives\` from ${falsePositives}.`
    : "Add events that are labelled benign.";
}

function againstLiterals(criterion: ExecutedCriterion, variations: Variation[]): string {
  const { mutations, recall, variationRecall = recall } = criterion;
  if (variations.length > 0 && variationRecall < 1)
    return `Raise \`variationRecall\` from ${variationRecall}.`;
  if (mutations !== false) {
    return "Its mutations leave one of the attack's events as it was, but for ids and times. Name the fields that an attacker controls in `mutations.fields` and run `groundseal mutate`, or add `variations`.";
  }
  return variations.length > 0
    ? "Its variations repeat the attack's values. Change them, or add `mutations`."
    : "Add `mutations`, or `variations` that differ from it.";
}

/** A rule that fails on the visible evidence is not run on the variations. */
async function passes(
  setup: DetectionSetup,
  variations: Variation[],
  rule: Rule,
): Promise<boolean> {
  const passesOn = async (hidden: Variation[]): Promise<boolean> =>
    (await gradeDetection(setup, hidden, { rule, written: rule })).outcome === "pass";
  return (await passesOn([])) && passesOn(variations);
}

function everything(setup: DetectionSetup): Rule {
  const { criterion } = setup;
  return criterion.check === "exclusion" ? noisyRule(setup, criterion.rule) : where(setup, "true");
}

function copiedIds(setup: DetectionSetup): Rule {
  return where(setup, isAmong(setup, setup.targets));
}

/** Every value of the attack's events, nested ones too, but for their ids and times. */
async function copiedValues(setup: DetectionSetup): Promise<Rule> {
  const { view, table, definition } = setup.scope;
  const dialect = dialectOf(definition);
  const targets = setup.targets.slice(0, MOST_EVENTS_COPIED);
  const fields = Object.keys(targets[0]?.event ?? {}).filter((it) => !table.idFields.includes(it));
  if (fields.length === 0) return where(setup, "false");
  const events = await rowsOf(view, dialect.texts(table.name, fields, isAmong(setup, targets)));
  const copies = events.map((event) => {
    const tests = Object.entries(event).flatMap(([field, value]) =>
      typeof value === "string" && !TIMESTAMP.test(value)
        ? dialect.hasIdAmong([field], [value])
        : [],
    );
    return tests.join(" and ") || "false";
  });
  return where(setup, unique(copies).join(" or "));
}

function isAmong(
  { scope: { table, definition } }: DetectionSetup,
  targets: DetectionSetup["targets"],
): string {
  const ids = targets.map(({ id }) => id);
  return dialectOf(definition).hasIdAmong(table.idFields, ids);
}

function where({ scope: { table, definition } }: DetectionSetup, condition: string): Rule {
  const dialect = dialectOf(definition);
  return { language: dialect.language, text: dialect.texts(table.name, table.idFields, condition) };
}
