import type { Trace } from "../../../../../schemas/trace.ts";
import { fieldsOf, labelOf, listOf, type Fields } from "../json/fields.ts";

const WITH_KEY = /^(equals|factuality|i?contains(-any|-all)?)$/;
const VARIABLE = /\{\{\s*(\w+)\s*\}\}/g;
/** A key that only promptfoo can work out: from a file, a package or a template's logic. */
const COMPUTED = /^(file:\/\/|package:)|\{[{%]/;

/** From the test's first assertion that states a key. */
export function keyOf(result: Fields, vars: Fields): Pick<Trace, "expected" | "scorer"> {
  const assertions = assertionsOf(result);
  for (const { type, value, transform } of assertions) {
    const name = labelOf(type) ?? "";
    if (!WITH_KEY.test(name) || transform) continue;
    const stated = [value].flat().flatMap((key) => labelOf(key) ?? []);
    const filled = stated.map((key) =>
      key.replace(VARIABLE, (whole, variable: string) => labelOf(vars[variable]) ?? whole),
    );
    if (filled.length === 0 || filled.some((key) => COMPUTED.test(key))) continue;
    const isList = /-(any|all)$/.test(name) && !Array.isArray(value);
    return {
      expected: isList ? filled.flatMap((keys) => keys.split(/\s*,\s*/)) : filled,
      scorer: { name, options: { hasOtherAssertions: assertions.length > 1 } },
    };
  }
  return {};
}

/** The variables that the test's keys are filled in from. */
export function keyVariables(result: Fields): string[] {
  return assertionsOf(result)
    .filter(({ type }) => WITH_KEY.test(labelOf(type) ?? ""))
    .flatMap(({ value }) => [...JSON.stringify(value ?? "").matchAll(VARIABLE)])
    .flatMap(([, name]) => name ?? []);
}

function assertionsOf(result: Fields): Fields[] {
  return listOf(fieldsOf(result.testCase).assert).map(fieldsOf);
}
