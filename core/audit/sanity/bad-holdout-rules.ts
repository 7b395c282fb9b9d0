import type { HoldoutCriterion } from "../../../schemas/criteria/holdout.ts";
import type { Weakness } from "../../../schemas/sanity.ts";
import { hasIdAmong, quoteName } from "../../environments/sql/quote.ts";
import { readField } from "../../base/replies/json.ts";
import type { Setting } from "../../grading/criteria/run-check.ts";
import { isRunnable } from "../../grading/suites/holdout/rule.ts";
import { corpusTable } from "../../grading/suites/holdout/event-scope.ts";
import { gradeOf } from "./bad-answers.ts";

/** A rule that hits everything, and one that hits only the event that the task shows. */
export async function badHoldoutRules(setting: Setting): Promise<Weakness[]> {
  const { caseId, content } = setting.placed;
  const weaknesses: Weakness[] = [];
  for (const criterion of content.truth.criteria.filter((one) => one.check === "holdout")) {
    const { name, idFields } = corpusTable(setting.dataset.snapshot, setting.environment);
    const shown = idFields.flatMap((field) => readField(content.task.input, field) ?? []);
    const passes = async (condition: string): Promise<boolean> => {
      const rule = `SELECT * FROM ${quoteName(name)} WHERE ${condition}`;
      return (await gradeOf(inSql(criterion), setting, rule)).outcome === "pass";
    };
    const verdict = `passes the criterion ${JSON.stringify(criterion.id)}`;
    if (await passes("true")) {
      const reason = `A rule that matches everything ${verdict}. Raise \`ofExpert.score\`, or add benign events.`;
      weaknesses.push({ check: "match-everything", case: caseId, reason });
    } else if (shown.length > 0 && (await passes(hasIdAmong(idFields, shown)))) {
      const reason = `A rule that matches only the event shown ${verdict}. Raise \`ofExpert\`, or import with --mutations.`;
      weaknesses.push({ check: "copied-literals", case: caseId, reason });
    }
  }
  return weaknesses;
}

/** SQL stands in for a language that runs elsewhere, and so never meets the mutated attacks. */
function inSql(criterion: HoldoutCriterion): HoldoutCriterion {
  const { language = "sql", ofExpert } = criterion;
  const mutations = isRunnable(language) ? ofExpert.mutations : 0;
  return { ...criterion, language: "sql", ofExpert: { ...ofExpert, mutations } };
}
