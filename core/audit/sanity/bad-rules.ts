import type { ExecutedCriterion } from "../../../schemas/criteria/detection.ts";
import type { Criterion } from "../../../schemas/criterion.ts";
import type { Weakness } from "../../../schemas/sanity.ts";
import { noisyRule } from "../../grading/detections/answer.ts";
import { gradeDetection } from "../../grading/detections/grade-detection.ts";
import { preparer } from "../../grading/detections/grader.ts";
import type { Rule } from "../../environments/engine/dialect.ts";
import type { Trial } from "../../grading/detections/trial.ts";
import type { Variation } from "../../grading/detections/variations.ts";
import { dialectOf } from "../../environments/evidence/engines.ts";
import type { Setting } from "../../grading/criteria/run-check.ts";
import { unique } from "../../base/system/collections.ts";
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
    const { trial, variations } = await preparer({ ...criterion, language: undefined }, setting)();
    const name = JSON.stringify(criterion.id);
    if (await passes(trial, variations, everything(trial))) {
      const rule = criterion.check === "exclusion" ? "excludes nothing" : "matches everything";
      const reason = `A rule that ${rule} passes the criterion ${name}.`;
      weaknesses.push({ check: "match-everything", case: caseId, reason });
    } else if (
      (await passes(trial, variations, copiedIds(trial))) ||
      (await passes(trial, variations, await copiedValues(trial)))
    ) {
      const reason = `A rule of literals copied from the attack passes the criterion ${name}. Add \`mutations\`, or \`variations\` that differ from it.`;
      weaknesses.push({ check: "copied-literals", case: caseId, reason });
    }
  }
  return weaknesses;
}

/** A rule that fails on the visible evidence is not run on the variations. */
async function passes(trial: Trial, variations: Variation[], rule: Rule): Promise<boolean> {
  const passesOn = async (hidden: Variation[]): Promise<boolean> =>
    (await gradeDetection(trial, hidden, { rule, written: rule })).outcome === "pass";
  return (await passesOn([])) && passesOn(variations);
}

function everything(trial: Trial): Rule {
  const { criterion } = trial;
  return criterion.check === "exclusion" ? noisyRule(trial, criterion.rule) : where(trial, "true");
}

function copiedIds(trial: Trial): Rule {
  return where(trial, isAmong(trial, trial.targets));
}

/** Every value of the attack's events, nested ones too, but for their ids and times. */
async function copiedValues(trial: Trial): Promise<Rule> {
  const { view, table, definition } = trial.scope;
  const dialect = dialectOf(definition);
  const targets = trial.targets.slice(0, MOST_EVENTS_COPIED);
  const fields = Object.keys(targets[0]?.event ?? {}).filter((it) => !table.idFields.includes(it));
  if (fields.length === 0) return where(trial, "false");
  const events = await rowsOf(view, dialect.texts(table.name, fields, isAmong(trial, targets)));
  const copies = events.map((event) => {
    const tests = Object.entries(event).flatMap(([field, value]) =>
      typeof value === "string" && !TIMESTAMP.test(value)
        ? dialect.hasIdAmong([field], [value])
        : [],
    );
    return tests.join(" and ") || "false";
  });
  return where(trial, unique(copies).join(" or "));
}

function isAmong({ scope: { table, definition } }: Trial, targets: Trial["targets"]): string {
  const ids = targets.map(({ id }) => id);
  return dialectOf(definition).hasIdAmong(table.idFields, ids);
}

function where({ scope: { table, definition } }: Trial, condition: string): Rule {
  const dialect = dialectOf(definition);
  return { language: dialect.language, text: dialect.texts(table.name, table.idFields, condition) };
}
