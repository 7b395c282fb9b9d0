import type { Rule } from "../../environments/evidence.ts";
import type { Detection } from "./execute.ts";
import { badTruth } from "./hidden-rows.ts";
import { caseProblem, type DetectionSetup } from "./setup.ts";
import { rulesOf } from "./event-scope.ts";

/** What a reply amounts to. `written` is the part of it that its author wrote. */
export interface Answer extends Detection {
  written: Rule;
}

export function readAnswer(
  setup: DetectionSetup,
  reply: string,
  field?: string,
): Answer | undefined {
  const { criterion } = setup;
  if (criterion.check === "exclusion" && criterion.reply === "exclusion") {
    const exclusion = rulesOf(setup.scope).readExclusion(reply, field);
    return exclusion && { rule: noisyRule(setup, criterion.rule), exclusion, written: exclusion };
  }
  const rule = rulesOf(setup.scope).readRule(reply, field);
  return rule && { rule, written: rule };
}

export function noisyRule(setup: DetectionSetup, text: string): Rule {
  const rule = rulesOf(setup.scope).readRule(text);
  if (rule) return rule;
  throw badTruth(caseProblem(setup, "`rule` is neither a query nor a Sigma rule"));
}
