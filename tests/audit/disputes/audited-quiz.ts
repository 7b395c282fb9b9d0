import { cp, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { auditEnvironment } from "../../../core/audit/disputes/audit-environment.ts";
import { openForGrading } from "../../../core/grading/grades/open-for-grading.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { openWorkspace, type Workspace } from "../../../core/base/workspace/workspace.ts";
import { PROVISIONAL, quiz } from "../../grading/graded-dataset.ts";

export const CASES_FILE = "datasets/quiz/main/cases/all.yaml";

/** By case, what each variant answered. A variant's family is its name without the digits. */
export type Answers = Record<string, Record<string, string>>;

export async function audit(workspace: Workspace) {
  const dataset = await openForGrading(workspace, "quiz", PROVISIONAL);
  return auditEnvironment(workspace, dataset, dataset.environments[0]!);
}

export async function auditedQuiz(cases: object[], answers: Answers = {}) {
  const place = await quiz(cases);
  const { workspace, root, folder } = place;

  async function answer(more: Answers) {
    const rows = Object.entries(more).flatMap(([id, byVariant]) =>
      Object.entries(byVariant).map(([variant, output]) => ({
        case: id,
        variant,
        family: variant.replace(/\d+/, ""),
        output,
      })),
    );
    if (rows.length === 0) return;
    const file = await place.write("runs.json", JSON.stringify(rows));
    await importRuns(workspace, { dataset: "quiz", file });
  }
  await answer(answers);

  return {
    ...place,
    answer,
    audited: await audit(workspace),
    read: (path: string) => readFile(join(root, path), "utf8"),
    records: async () => (await readdir(join(root, "certifications"), { recursive: true })).sort(),
    /** A git clone, which has the records and no store. */
    async clone() {
      await place.git("add", "--all");
      await place.git("commit", "--message", "Share the audit");
      await place.git("clone", ".", join(folder, "clone"));
      const clone = await openWorkspace(join(folder, "clone"));
      onTestFinished(() => clone.close());
      return clone;
    },
    /** Takes a clone's files and records, as a pull would. */
    async takeFrom(clone: Workspace) {
      for (const name of ["datasets", "certifications"])
        await cp(join(clone.root, name), join(root, name), { recursive: true });
    },
  };
}
