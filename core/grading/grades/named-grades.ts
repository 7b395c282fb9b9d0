import type { CriterionGrade } from "../../../schemas/criterion-grade.ts";
import type { Grade } from "../../../schemas/grade.ts";
import type { PlacedCase } from "../../dataset/cases.ts";

/** A run's grades, which are in the order of its case's criteria, each with its criterion's name. */
export function namedGrades({ content }: PlacedCase, grades: readonly Grade[]): CriterionGrade[] {
  return content.truth.criteria.flatMap(({ id, layer }, at) => {
    const grade = grades[at];
    return grade ? { criterion: id, layer, ...grade } : [];
  });
}
