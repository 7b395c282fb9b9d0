import type { Detection } from "./execute.ts";
import { badTruth } from "./hidden-rows.ts";
import { readKqlExclusion, readKqlRule } from "../../environments/dialects/read-kql-rule.ts";
import { readExclusion, readRule, type Rule } from "../../environments/dialects/read-rule.ts";
import { caseProblem, type Trial } from "./trial.ts";

/** What a reply amounts to. `written` is the part of it that its author wrote. */
export interface Answer extends Detection {
  written: Rule;
}

function readersOf({ scope }: Trial): Record<"rule" | "exclusion", typeof readRule> {
  return scope.definition.engine === "kusto"
    ? { rule: readKqlRule, exclusion: readKqlExclusion }
    : { rule: readRule, exclusion: readExclusion };
}

export function readAnswer(trial: Trial, reply: string, field?: string): Answer | undefined {
  const { criterion } = trial;
  if (criterion.check === "exclusion" && criterion.reply === "exclusion") {
    const exclusion = readersOf(trial).exclusion(reply, field);
    return exclusion && { rule: noisyRule(trial, criterion.rule), exclusion, written: exclusion };
  }
  const rule = readersOf(trial).rule(reply, field);
  return rule && { rule, written: rule };
}

export function noisyRule(trial: Trial, text: string): Rule {
  const rule = readersOf(trial).rule(text);
  if (rule) return rule;
  throw badTruth(caseProblem(trial, "`rule` is neither a query nor a Sigma rule"));
}
