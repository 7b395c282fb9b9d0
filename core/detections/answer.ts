import type { Detection } from "./execute.ts";
import { badTruth } from "./hidden-rows.ts";
import { readExclusion, readRule, type Rule } from "./read-rule.ts";
import { caseProblem, type Trial } from "./trial.ts";

/** What a reply amounts to. `written` is the part of it that its author wrote. */
export interface Answer extends Detection {
  written: Rule;
}

export function readAnswer(trial: Trial, reply: string, field?: string): Answer | undefined {
  const { criterion } = trial;
  if (criterion.check === "exclusion" && criterion.reply === "exclusion") {
    const exclusion = readExclusion(reply, field);
    return exclusion && { rule: noisyRule(trial, criterion.rule), exclusion, written: exclusion };
  }
  const rule = readRule(reply, field);
  return rule && { rule, written: rule };
}

export function noisyRule(trial: Trial, text: string): Rule {
  const rule = readRule(text);
  if (rule) return rule;
  throw badTruth(caseProblem(trial, "`rule` is neither a SELECT nor a Sigma rule"));
}
