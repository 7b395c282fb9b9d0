import { hasKey, type Criterion } from "../../../schemas/criterion.ts";

/** What a criterion asks for, as a certifier reads it. */
export function demandOf(criterion: Criterion): string {
  if (hasKey(criterion)) {
    const answers = [criterion.expected, ...criterion.accept].map((one) => JSON.stringify(one));
    return `${answers.join(" or ")} (${criterion.check})`;
  }
  const { id, check, layer, ...terms } = criterion;
  return `${id} (${check}): ${criterion.check === "judge" ? criterion.criterion : JSON.stringify(terms)}`;
}
