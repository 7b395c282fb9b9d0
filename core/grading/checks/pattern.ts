import type { CriterionOf } from "../../../schemas/criterion.ts";
import { singleSpaced } from "../reading/normal-form.ts";
import { compilePattern, type Pattern, searchLast, TIME_LIMIT_MS } from "../reading/pattern.ts";
import type { Check } from "./check.ts";
import { gradeAnswer, keyDefects, noAnswer, refangedFor, typedKeys } from "./keys.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";

type Patterned = CriterionOf<"pattern">;

export const pattern: Check<Patterned> = {
  version: 2,
  mended: { 2: `A defanged indicator equals a plain key. ${REASONING_MENDED}` },
  defects(criterion) {
    const compiled = compilePattern(criterion.pattern, criterion.caseSensitive);
    if (compiled instanceof SyntaxError) return [unusable(compiled), ...keyDefects(criterion)];
    return keyDefects(criterion, (key) =>
      canYield(compiled, key.trim()) ? undefined : `can never match /${criterion.pattern}/`,
    );
  },
  keys,
  grade(criterion, reply) {
    const compiled = compilePattern(criterion.pattern, criterion.caseSensitive);
    if (compiled instanceof SyntaxError)
      return { outcome: "unsettled", reason: unusable(compiled) };
    // A pattern that looks for a bracket may be written for the defanged form.
    const text = criterion.pattern.includes("\\[") ? reply : refangedFor(criterion, reply);
    const search = searchLast(text, compiled.anywhere, compiled.steps);
    switch (search.kind) {
      case "found":
        return gradeAnswer(normal(search.text, criterion), keys(criterion));
      case "none":
        return noAnswer();
      case "gave-up":
        return {
          outcome: "unsettled",
          reason: `The pattern did not finish within ${TIME_LIMIT_MS} ms on this reply. Simplify it.`,
        };
    }
  },
};

/** A key that is a whole match stands for its group. */
function keys(criterion: Patterned): string[] {
  const compiled = compilePattern(criterion.pattern, criterion.caseSensitive);
  return typedKeys(criterion).map((key) => {
    if (compiled instanceof SyntaxError) return normal(key, criterion);
    const search = searchLast(key.trim(), compiled.whole, compiled.steps);
    return normal(search.kind === "found" ? search.text : key, criterion);
  });
}

function canYield({ whole, answer, steps }: Pattern, key: string): boolean {
  if (!answer) return true;
  return [whole, answer].some((wanted) => searchLast(key, wanted, steps).kind === "found");
}

// Upper case, since patterns mostly pick out identifiers such as CWE-79.
function normal(text: string, { caseSensitive }: Patterned): string {
  return singleSpaced(caseSensitive ? text : text.toUpperCase());
}

function unusable(error: SyntaxError): string {
  return `The pattern cannot be used. ${error.message}.`;
}
