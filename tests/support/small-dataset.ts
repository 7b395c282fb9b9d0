import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { importCases } from "../../core/grading/importing/import-cases.ts";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import type { TemporaryWorkspace } from "./workspace.ts";

export const CASES = `id,input,expected,environment
n1,First northern question,yes,north
n2,Second northern question,no,north
s1,First southern question,yes,south
s2,Second southern question,no,south
`;

/** Both families answer "no" to s1, whose key is "yes". */
export const ANSWERS = `case,alpha,beta
n1,yes,yes
n2,no,maybe
s1,no,no
s2,no,no
`;

/** The dataset `quiz`: `north` is sound, and `south` has one dispute. */
export async function importQuiz({ workspace, write }: TemporaryWorkspace, answers = ANSWERS) {
  const file = await write("../quiz.csv", CASES);
  await importCases(workspace, { dataset: "quiz", file, environmentColumn: "environment" });
  await askForNoCouncil(workspace, "quiz");
  await importRuns(workspace, {
    dataset: "quiz",
    file: await write("../answers.csv", answers),
    wide: true,
    families: new Map([
      ["alpha", "first"],
      ["beta", "second"],
    ]),
  });
}

/** An imported plan wants a council, and could not be certified without one. */
export function askForNoCouncil({ root }: { root: string }, dataset: string) {
  return appendFile(join(root, "datasets", dataset, "plan.yaml"), "council: none\n");
}
