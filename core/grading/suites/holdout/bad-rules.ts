import type { HoldoutCriterion } from "../../../../schemas/criteria/holdout.ts";
import type { EnvironmentFile } from "../../../../schemas/environment.ts";
import type { Weakness } from "../../../../schemas/sanity.ts";
import { readField } from "../../../base/reading.ts";
import type { Setting } from "../../criteria/run-check.ts";
import { isRunnable } from "./rule.ts";
import { corpusTable } from "./files.ts";
import { dialectOf } from "../../../environments/evidence.ts";
import type { GradeReply } from "../suite.ts";

/** A rule that hits everything, and one that hits only the event that the task shows. */
export async function badRules(setting: Setting, grade: GradeReply): Promise<Weakness[]> {
  const { caseId, content } = setting.placed;
  const { definition } = setting.environment;
  const weaknesses: Weakness[] = [];
  for (const criterion of content.truth.criteria.filter((one) => one.check === "holdout")) {
    const { name, idFields } = corpusTable(setting.dataset.snapshot, setting.environment);
    const dialect = dialectOf(definition);
    const shown = idFields.flatMap((field) => readField(content.task.input, field) ?? []);
    const passes = async (condition: string): Promise<boolean> => {
      const rule = dialect.rows(name, condition);
      return (await grade(inOwnLanguage(definition, criterion), rule)).outcome === "pass";
    };
    const verdict = `passes the criterion ${JSON.stringify(criterion.id)}`;
    if (await passes("true")) {
      const reason = `A rule that matches everything ${verdict}. Raise \`ofExpert.score\`, or add benign events.`;
      weaknesses.push({ check: "match-everything", case: caseId, reason });
    } else if (shown.length > 0 && (await passes(dialect.hasIdAmong(idFields, shown)))) {
      const reason = `A rule that matches only the event shown ${verdict}. Raise \`ofExpert\`, or import with --mutations.`;
      weaknesses.push({ check: "copied-literals", case: caseId, reason });
    }
  }
  return weaknesses;
}

/** The environment's language stands in for one that runs elsewhere, and so never meets the mutated attacks. */
function inOwnLanguage(definition: EnvironmentFile, criterion: HoldoutCriterion): HoldoutCriterion {
  const own = dialectOf(definition).language;
  const { language = own, ofExpert } = criterion;
  const mutations = isRunnable(definition, language) ? ofExpert.mutations : 0;
  return { ...criterion, language: own, ofExpert: { ...ofExpert, mutations } };
}
