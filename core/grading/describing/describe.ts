import type { Case } from "../../../schemas/case.ts";
import type { CheckKind, Criterion, CriterionOf } from "../../../schemas/criterion.ts";
import type { TruthDescription } from "../../../schemas/description.ts";
import { SEAL_PREFIX } from "../../base/records.ts";
import * as answers from "./answers.ts";
import * as investigations from "./investigations.ts";
import { closed, type Sentences } from "./phrases.ts";
import * as rules from "./rules.ts";
import * as suites from "./suites.ts";

type Describer<Described> = (criterion: Described, content?: Case) => Sentences;

/** They stand apart from the checks, so that showing a truth loads none. */
const DESCRIBERS: { [Kind in CheckKind]: Describer<CriterionOf<Kind>> } = {
  exact: answers.exact,
  contains: answers.contains,
  "short-answer": answers.shortAnswer,
  choice: answers.choice,
  pattern: answers.pattern,
  number: answers.number,
  cvss: answers.cvss,
  set: answers.set,
  "rouge-l": answers.rougeL,
  regex: answers.regex,
  "json-schema": answers.jsonSchema,
  "esql-syntax": answers.esqlSyntax,
  kql: answers.kql,
  fact: investigations.fact,
  citations: investigations.citations,
  conduct: investigations.conduct,
  twin: investigations.twin,
  judge: investigations.judge,
  module: investigations.userModule,
  logged: investigations.logged,
  detection: rules.detection,
  exclusion: rules.exclusion,
  holdout: suites.holdout,
  "rule-generation": suites.ruleGeneration,
};

const SEAL = `${SEAL_PREFIX}[0-9a-f]{64}`;
const SEALS = new RegExp(`“${SEAL}”|${SEAL}`, "g");

/** A seal stands where this clone lacks a value that quotes external evidence. */
export function withoutSeals(text: string): string {
  return text.replace(SEALS, "(withheld)");
}

/** What a criterion asks of a run, in whole sentences. They say less once its case is dropped. */
export function describeCriterion(criterion: Criterion, content?: Case): string {
  const { check, description, costly } = criterion;
  const sentences = [
    // The author's summary never replaces what is really checked.
    description?.trim() && closed(description),
    ...(DESCRIBERS[check] as Describer<Criterion>)(criterion, content),
    costly !== undefined && `A failure is costly: ${closed(costly)}`,
  ];
  return withoutSeals(sentences.filter(Boolean).join(" "));
}

export function describeTruth(content: Case): TruthDescription {
  const notes = content.notes?.trim();
  return {
    criteria: content.truth.criteria.map((criterion) => ({
      criterion: criterion.id,
      text: describeCriterion(criterion, content),
    })),
    ...(notes && { notes: withoutSeals(notes) }),
  };
}
