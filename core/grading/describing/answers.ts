// The checks that read only the reply.
import type { Case } from "../../../schemas/case.ts";
import type { CriterionOf, KeyedCriterion } from "../../../schemas/criterion.ts";
import { isObject } from "../../base/data.ts";
import { listedOptions } from "../reading/listed-options.ts";
import { allOf, anyOf, inWords, letterCase, quoted, replyOr, type Sentences } from "./phrases.ts";

function keys({ expected, accept }: KeyedCriterion, show = quoted): string {
  return anyOf([expected, ...accept].map((key) => (key.trim() === "" ? "(blank)" : show(key))));
}

function answer({ field }: KeyedCriterion): string {
  return replyOr(field, "The answer");
}

export function exact(criterion: CriterionOf<"exact">): Sentences {
  return [`${answer(criterion)} must be exactly ${keys(criterion)}.`, letterCase(criterion)];
}

export function contains(criterion: CriterionOf<"contains">): Sentences {
  return [`${replyOr(criterion.field)} must contain ${keys(criterion)}.`, letterCase(criterion)];
}

export function shortAnswer(criterion: CriterionOf<"short-answer">): Sentences {
  return [
    `${answer(criterion)} must commit to ${keys(criterion)}, in any usual spelling.`,
    criterion.askJudge && "The judge decides a reply that is unclear.",
  ];
}

export function choice(criterion: CriterionOf<"choice">, content?: Case): Sentences {
  const { choices, abstain, reading } = criterion;
  const options = listedOptions(content?.task.input ?? "");
  // A letter says little without its option. The last option runs on into what follows it.
  const withOption = (key: string): string => {
    const text = options.get(key.trim().toUpperCase())?.split(/ {2}/)[0];
    return text ? `${quoted(key)} (${text})` : quoted(key);
  };
  const among = choices ? `, out of ${allOf(choices.map(quoted))}` : "";
  return [
    `${answer(criterion)} must be ${keys(criterion, withOption)}${among}.`,
    abstain !== undefined && `${quoted(abstain)} means “I don't know”.`,
    reading && "The first capital A to D or X is taken as the answer, even inside a word.",
  ];
}

export function pattern(criterion: CriterionOf<"pattern">): Sentences {
  const text = replyOr(criterion.field);
  return [
    `${text} must give ${keys(criterion)} as the last match of /${criterion.pattern}/.`,
    letterCase(criterion),
  ];
}

function margin({ tolerance }: { tolerance: number }): string {
  return tolerance > 0 ? `, give or take ${tolerance}` : "";
}

export function number(criterion: CriterionOf<"number">): Sentences {
  return [`${answer(criterion)} must be the number ${keys(criterion)}${margin(criterion)}.`];
}

export function cvss(criterion: CriterionOf<"cvss">): Sentences {
  return [
    `${answer(criterion)} must have the same CVSS base score as ${keys(criterion)}${margin(criterion)}.`,
  ];
}

export function set(criterion: CriterionOf<"set">): Sentences {
  const items = (key: string): string => (key.trim() === "[]" ? "nothing" : quoted(key));
  return [
    `${answer(criterion)} must list ${keys(criterion, items)}, in any order and with no other item.`,
    letterCase(criterion),
  ];
}

export function rougeL(criterion: CriterionOf<"rouge-l">): Sentences {
  return [
    `${replyOr(criterion.field)} must be worded much like ${keys(criterion)}, with a ROUGE-L overlap of at least ${criterion.threshold}.`,
  ];
}

export function regex(criterion: CriterionOf<"regex">): Sentences {
  const verb = criterion.absent ? "must not" : "must";
  return [
    `The reply ${verb} hold text that matches /${criterion.pattern}/.`,
    letterCase(criterion),
  ];
}

export function jsonSchema({ schema, whole }: CriterionOf<"json-schema">): Sentences {
  const form = whole ? "be JSON and nothing else" : "hold JSON";
  return [`The reply must ${form}, and that must be ${shapeOf(schema)}.`];
}

/** The common keywords in words, and any others by their own names. */
function shapeOf(schema: unknown): string {
  if (!isObject(schema)) return schema === false ? "absent" : "anything";
  const { type, enum: values, properties, required, items, additionalProperties, ...rest } = schema;
  const needed = [required ?? []].flat().map(String);
  const members = isObject(properties) ? properties : {};
  const fields = [...new Set([...Object.keys(members), ...needed])].map((name) => {
    const terms = [shapeOf(members[name]), ...(needed.includes(name) ? [] : ["optional"])];
    return `${quoted(name)} (${terms.join(", ")})`;
  });
  const kinds = [type ?? []].flat().map(String);
  const parts: Sentences = [
    anyOf(kinds.map((kind) => KINDS.get(kind) ?? kind)) || (values === undefined && "anything"),
    values !== undefined && `equal to ${anyOf([values].flat().map(inWords))}`,
    fields.length > 0 && `with ${allOf(fields)}`,
    additionalProperties === false && "and no other field",
    isObject(additionalProperties) && `whose other fields are (${shapeOf(additionalProperties)})`,
    items !== undefined &&
      `whose items are (${Array.isArray(items) ? items.map(shapeOf).join(", then ") : shapeOf(items)})`,
    Object.keys(rest).length > 0 && `where ${inWords(rest)}`,
  ];
  return parts.filter(Boolean).join(" ");
}

const KINDS = new Map(
  Object.entries({
    object: "an object",
    array: "a list",
    string: "text",
    number: "a number",
    integer: "a whole number",
    boolean: "true or false",
  }),
);

export function esqlSyntax({ field, allowsBareStar }: CriterionOf<"esql-syntax">): Sentences {
  const reach = allowsBareStar ? "may" : "must not";
  return [`${replyOr(field)} must hold valid ES|QL, which ${reach} read from every index.`];
}

export function kql({ field, schema }: CriterionOf<"kql">): Sentences {
  const tables = schema === undefined ? "the environment's tables" : `the tables in ${schema}`;
  return [`${replyOr(field)} must hold KQL that is valid for ${tables}. It is not run.`];
}
