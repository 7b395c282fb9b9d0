import type { Rule } from "../../environments/engine/dialect.ts";
import type { Detection } from "./execute.ts";
import { badTruth } from "./hidden-rows.ts";
import { caseProblem, type Trial } from "./trial.ts";
import { rulesOf } from "./event-scope.ts";

/** What a reply amounts to. `written` is the part of it that its author wrote. */
export interface Answer extends Detection {
  written: Rule;
}

export function readAnswer(trial: Trial, reply: string, field?: string): Answer | undefined {
  const { criterion } = trial;
  if (criterion.check === "exclusion" && criterion.reply === "exclusion") {
    const exclusion = rulesOf(trial.scope).readExclusion(reply, field);
    return exclusion && { rule: noisyRule(trial, criterion.rule), exclusion, written: exclusion };
  }
  const rule = rulesOf(trial.scope).readRule(reply, field);
  return rule && { rule, written: rule };
}

export function noisyRule(trial: Trial, text: string): Rule {
  const rule = rulesOf(trial.scope).readRule(text);
  if (rule) return rule;
  throw badTruth(caseProblem(trial, "`rule` is neither a query nor a Sigma rule"));
}
