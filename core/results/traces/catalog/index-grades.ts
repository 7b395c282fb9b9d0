import type { Grade } from "../../../../schemas/grade.ts";
import { allCases, requireValid } from "../../../dataset/cases.ts";
import { openDataset } from "../../../grading/datasets.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { gradersOf, openForGrading } from "../../../grading/grades.ts";
import { verdictOf, withResources } from "../../../grading/checks.ts";
import { unknownIdsCautions } from "../../scores/discretion.ts";
import { heldBackOf } from "../../scores/held-back.ts";
import { groupBy } from "../../../base/values.ts";
import type { Workspace } from "../../../base/workspace.ts";
import type { Catalog } from "./catalog-file.ts";
import { inserter } from "./trace-writer.ts";
import { countedStore } from "../../../running/runs.ts";

/** Marks the runs that count and copies their stored grades. Returns a note if it could not. */
export async function indexGrades(
  catalog: Catalog,
  workspace: Workspace,
  name: string,
): Promise<string | undefined> {
  catalog
    .prepare("DELETE FROM grades WHERE run IN (SELECT run FROM runs WHERE dataset = ?)")
    .run(name);
  catalog.prepare("UPDATE runs SET verdict = NULL, current = 0 WHERE dataset = ?").run(name);
  try {
    await markCurrent(catalog, workspace, name);
    await copyGrades(catalog, workspace, name);
    return undefined;
  } catch (error) {
    if (!(error instanceof GroundsealError)) throw error;
    return `The grades of ${name} are left out: ${error.message}`;
  }
}

/** A trace that was never imported may be of any case, whatever id its harness gave it. Gives any cautions. */
export async function markHeldBack(
  catalog: Catalog,
  workspace: Workspace,
  datasets: readonly string[],
): Promise<string | undefined> {
  catalog.exec("UPDATE runs SET held_back = 0 WHERE held_back");
  const cautions: string[] = [];
  for (const name of datasets) {
    const { isHidden, unknownIds = [] } = await hiddenCases(workspace, name);
    cautions.push(...unknownIdsCautions(unknownIds).map((caution) => `${name}: ${caution}`));
    catalog.function("is_hidden", (caseId: string | null) => Number(isHidden(caseId)));
    catalog
      .prepare(
        `UPDATE runs SET held_back = 1
         WHERE coalesce(dataset = ?, 1) AND is_hidden(iif(dataset IS NULL, NULL, case_id))`,
      )
      .run(name);
  }
  return cautions.join(" ") || undefined;
}

/** A dataset that cannot be read might hold back anything, and a case that is gone may be a twin. */
async function hiddenCases(
  workspace: Workspace,
  name: string,
): Promise<{ isHidden: (caseId: string | null) => boolean; unknownIds?: string[] }> {
  try {
    const dataset = await openDataset(workspace, name);
    if (dataset.plan.heldBack === undefined) return { isHidden: () => false };
    requireValid(dataset.environments);
    const cases = allCases(dataset);
    const { hidden, unknownIds } = await heldBackOf(workspace, dataset);
    const open = new Set(cases.map(({ caseId }) => caseId).filter((id) => !hidden.has(id)));
    return { isHidden: (caseId) => caseId === null || !open.has(caseId), unknownIds };
  } catch (error) {
    if (!(error instanceof GroundsealError)) throw error;
    return { isHidden: () => true };
  }
}

async function markCurrent(catalog: Catalog, workspace: Workspace, name: string): Promise<void> {
  const dataset = await openDataset(workspace, name);
  const store = await countedStore(workspace, dataset);
  const mark = catalog.prepare("UPDATE runs SET current = 1 WHERE serial = ?");
  const cases = allCases(dataset);
  for (const { serial, counted } of await store.runsOf(name, cases)) if (counted) mark.run(serial);
}

async function copyGrades(catalog: Catalog, workspace: Workspace, name: string): Promise<void> {
  const dataset = await openForGrading(workspace, name, { provisional: true });
  const store = await countedStore(workspace, dataset);
  const addGrades = gradesWriter(catalog);
  await withResources(async (resources) => {
    for (const environment of dataset.environments) {
      for (const placed of environment.cases) {
        const runs = (await store.runsOf(name, [placed])).filter(({ counted }) => counted);
        const stored = await store.gradesOf(runs.map(({ serial }) => serial));
        if (stored.length === 0) continue;
        const graders = await gradersOf({ workspace, dataset, environment, placed, resources });
        const criteria = placed.content.truth.criteria.map(({ id }) => id);
        for (const [serial, own] of groupBy(stored, (one) => one.serial)) {
          const grades = graders.map(
            ({ key }) => own.findLast((one) => one.criterionKey === key)?.grade,
          );
          addGrades(serial, criteria, grades);
        }
      }
    }
  });
}

function gradesWriter(
  catalog: Catalog,
): (serial: number, criteria: string[], grades: (Grade | undefined)[]) => void {
  const addGrade = inserter(catalog, "grades");
  const setVerdict = catalog
    .prepare<[string | null, number], number>(
      "UPDATE runs SET verdict = ? WHERE serial = ? RETURNING run",
    )
    .pluck();
  return (serial, criteria, grades) => {
    const known = grades.filter((grade) => grade !== undefined);
    const soFar = verdictOf(known);
    // A grade that is still owed can undo a pass, but not a fail.
    const verdict = known.length === grades.length || soFar === "failed" ? soFar : undefined;
    const run = setVerdict.get(verdict ?? null, serial);
    for (const [position, grade] of grades.entries()) {
      if (!grade || run === undefined) continue;
      const { outcome, answer, reason } = grade;
      addGrade({
        run,
        criterion: criteria[position],
        graded_by: "groundseal",
        outcome,
        answer,
        reason,
        verdict,
      });
    }
  };
}
