import type { ExecutedCriterion } from "../../../schemas/criteria/detection.ts";
import type { Problem } from "../../../schemas/error.ts";
import type { Dataset, Environment, PlacedCase } from "../../dataset/cases.ts";
import type { Evidence } from "../../environments/evidence.ts";
import { describeProblem, GroundsealError } from "../../base/errors.ts";
import { caseProblem, readAnswer, setUpDetection, type CaseEvidence } from "./setup.ts";
import { noisyFindings } from "./baseline.ts";
import { gradeDetection } from "./grade-detection.ts";
import { executedCriteria } from "./mistakes.ts";
import { openVariations } from "./variations.ts";
import { findEventTable } from "./event-table.ts";
import { labelFiles, variationFiles } from "./hidden-files.ts";
import { hiddenRows } from "./hidden-rows.ts";

/** What would stop these cases' detections from being graded, and references that fail. */
export async function detectionProblems(
  evidence: Evidence,
  { snapshot }: Dataset,
  environment: Environment,
  cases: readonly PlacedCase[] = environment.cases,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const placed of cases) {
    const inCase = { evidence, snapshot, environment, placed };
    for (const criterion of executedCriteria(placed)) {
      try {
        problems.push(...(await criterionProblems(inCase, criterion)));
      } catch (error) {
        if (!(error instanceof GroundsealError) || error.code !== "invalid-input") throw error;
        const { problems: found, message } = error;
        problems.push(...(found.length > 0 ? found : [caseProblem(inCase, message)]));
      }
    }
  }
  // Every case of a table meets the same bad label file.
  return [...new Map(problems.map((problem) => [describeProblem(problem), problem])).values()];
}

async function criterionProblems(
  inCase: CaseEvidence,
  criterion: ExecutedCriterion,
): Promise<Problem[]> {
  const setup = await setUpDetection(inCase, criterion);
  const variations = await openVariations(setup);
  if (criterion.check === "exclusion") await noisyFindings(setup, criterion);
  if (criterion.reference === undefined) return [];
  // `language` binds agents. A reference may be written in either.
  const anyLanguage = { ...setup, criterion: { ...criterion, language: undefined } };
  const answer = readAnswer(setup, criterion.reference);
  const { outcome, reason = "" } = await gradeDetection(anyLanguage, variations, answer);
  if (outcome !== "fail") return [];
  return [caseProblem(inCase, `the \`reference\` of ${criterion.id} fails it. ${reason}`)];
}

/** What is assumed about the label and variation files, which `encoding` does not apply to. */
export async function hiddenFileNotes(
  { snapshot }: Dataset,
  { name, definition, cases }: Environment,
): Promise<Problem[]> {
  const columnsOf = new Map<string, string[]>();
  for (const placed of cases) {
    for (const criterion of executedCriteria(placed)) {
      const table = findEventTable(definition, criterion.table);
      if (!table) continue;
      const { id = table.idFields, label = "label" } = table.labels;
      for (const file of labelFiles(snapshot, name, table)) columnsOf.set(file, [id, label].flat());
      for (const file of variationFiles(snapshot, placed, criterion))
        columnsOf.set(file, table.idFields);
    }
  }
  const notes: Problem[] = [];
  for (const [file, columns] of columnsOf) {
    const rows = hiddenRows(snapshot, file, columns, (note) => notes.push(note));
    // All is assumed by the first row.
    await rows.next();
    await rows.return(undefined);
  }
  return notes;
}
