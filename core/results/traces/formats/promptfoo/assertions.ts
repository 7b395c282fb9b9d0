import type { Scoring } from "../../../../../schemas/trace.ts";
import { isObject } from "../../../../base/data.ts";
import { sum } from "../../../../base/values.ts";
import { amountOf, fieldsOf, labelOf, listOf, type Fields } from "../json/fields.ts";

// The rules are those of https://www.promptfoo.dev/docs/configuration/expected-outputs/.
export const VARIABLE = /\{\{\s*(\w+)\s*\}\}/g;
/** A key that only promptfoo can work out: from a file, a package or a template's logic. */
const COMPUTED = /^(file:\/\/|package:)|\{[{%]/;
/** These score 0 or 1, so under a threshold a failure loses their whole weight. */
const ALL_OR_NOTHING = /^(not-)?(equals|i?contains(-any|-all|-json)?|regex|starts-with|is-json)$/;

/** All that a result had to satisfy, with what promptfoo said of each. */
export function scoringsOf(result: Fields, vars: Fields): Scoring[] {
  const test = fieldsOf(result.testCase);
  const success = typeof result.success === "boolean" ? result.success : undefined;
  const outcomes = outcomesOf(result);

  function ofGroup(group: Fields, name: string, passed: boolean | undefined): Scoring[] {
    // An assertion without weight only measures.
    const members = membersOf(group).filter((member) => weightOf(member) > 0);
    const { threshold } = group;
    if (typeof threshold !== "number") return members.flatMap(ofAssertion);
    const total = sum(members.map(weightOf));
    const needed = members.filter(
      (member) =>
        ALL_OR_NOTHING.test(typeOf(member)) && (total - weightOf(member)) / total < threshold,
    );
    const isAllOfIt = needed.length === members.length && threshold <= 1;
    return [...needed.flatMap(ofAssertion), ...(isAllOfIt ? [] : [{ name, passed }])];
  }

  function ofAssertion(assertion: Fields): Scoring[] {
    const name = typeOf(assertion);
    const passed = outcomes.get(assertion) ?? success;
    if (name === "assert-set") return ofGroup(assertion, name, passed);
    const { value = "", transform, threshold, rubricPrompt } = assertion;
    const isPlain = !transform && threshold === undefined && !rubricPrompt;
    const expected = value === "" || isObject(value) ? [] : statedKeys(assertion, vars);
    const options = isObject(value) ? { schema: value } : undefined;
    return [{ name, passed, ...(isPlain && { expected, options }) }];
  }

  if (test.assertScoringFunction) return [{ name: "assertScoringFunction", passed: success }];
  return ofGroup(test, "threshold", success);
}

/** An assertion's values, with the test's variables filled in. Nothing if one is computed. */
export function statedKeys(assertion: Fields, vars: Fields): string[] | undefined {
  const { value } = assertion;
  const stated = [value].flat().flatMap((key) => labelOf(key) ?? []);
  const filled = stated.map((key) =>
    key.replace(VARIABLE, (whole, variable: string) => labelOf(vars[variable]) ?? whole),
  );
  if (filled.length === 0 || filled.some((key) => COMPUTED.test(key))) return undefined;
  const isList = /-(any|all)$/.test(typeOf(assertion)) && !Array.isArray(value);
  return isList ? filled.flatMap((keys) => keys.split(/\s*,\s*/)) : filled;
}

export function membersOf(group: Fields): Fields[] {
  return listOf(group.assert).filter(isObject);
}

export function typeOf({ type }: Fields): string {
  return labelOf(type) ?? "unknown";
}

function weightOf({ weight }: Fields): number {
  return amountOf(weight) ?? 1;
}

/** Results are listed in order, a set's before its members'. A script may add some of its own. */
function outcomesOf(result: Fields): Map<Fields, boolean> {
  const listed = membersOf(fieldsOf(result.testCase)).flatMap((one) => [one, ...membersOf(one)]);
  const components = listOf(fieldsOf(result.gradingResult).componentResults).map(fieldsOf);
  if (components.length !== listed.length) return new Map();
  return new Map(listed.map((assertion, at) => [assertion, components[at]?.pass === true]));
}
