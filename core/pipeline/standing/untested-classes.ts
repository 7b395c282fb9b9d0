import type { UnmetGate } from "../../../schemas/statement.ts";
import { allCases, type Dataset } from "../../dataset/loading/dataset.ts";
import { ofKind, type Authentic } from "../../base/records/statements.ts";

/** A defect class that a resolution added needs a case, in any environment. */
export function classesGate(dataset: Dataset, statements: readonly Authentic[]): UnmetGate[] {
  const added = ofKind(statements, "resolution")
    .flatMap(({ resolutions }) => resolutions)
    .filter(({ action }) => action === "add-class");
  const untested = Object.keys(dataset.plan.defectClasses).filter(
    (name) =>
      added.some(({ value }) => value === name) &&
      !allCases(dataset).some(({ content }) => content.defectClasses?.includes(name)),
  );
  if (untested.length === 0) return [];
  return [{ gate: "classes", detail: `no case tests for the defect class ${untested.join(", ")}` }];
}
