import { readFileSync } from "node:fs";
import { join } from "node:path";
import { allCases, caseHash } from "../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import type { GroundsealError } from "../../../core/base/errors.ts";
import {
  importCases,
  type ImportCasesOptions,
} from "../../../core/grading/importing/import-cases.ts";
import { importRuns, type ImportRunsOptions } from "../../../core/results/importing/import-runs.ts";
import { signDraft } from "../../../core/base/records/signing.ts";
import { writeStatement } from "../../../core/base/records/statements.ts";
import { Case } from "../../../schemas/case.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

export const QUIZ = "id,input,expected\na,One?,1\nb,Two?,2\nc,Three?,3\n";
export const QUIZ_FILE = "datasets/quiz/default/cases/quiz.jsonl";

/** An empty workspace, and short ways to import into its dataset `quiz` and to look at it. */
export async function importWorkspace() {
  const { root, workspace, signer, write } = await temporaryWorkspace();
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  const dataset = () => openDataset(workspace, "quiz");

  const importCasesFrom = async (
    content: string | Buffer,
    { file = "quiz.csv", ...options }: Partial<ImportCasesOptions> = {},
  ) => importCases(workspace, { dataset: "quiz", file: await write(file, content), ...options });
  const importRunsFrom = async (
    content: string | Buffer,
    { file = "runs.csv", ...options }: Partial<ImportRunsOptions> = {},
  ) => importRuns(workspace, { dataset: "quiz", file: await write(file, content), ...options });

  /** Each case as its id, task and key. */
  const cases = async () =>
    allCases(await dataset()).map(({ content: { id, task, truth } }) => {
      const [criterion] = truth.criteria;
      return [id, task.input, criterion && "expected" in criterion && criterion.expected];
    });

  /** The runs of the tasks as they are now. */
  const runs = async () => {
    const store = await workspace.store();
    const names = new Map((await store.variants("quiz")).map(({ hash, name }) => [hash, name]));
    const found = await store.runsOf("quiz", allCases(await dataset()));
    const outputs = await store.outputs(found.map(({ serial }) => serial));
    return found.map((run) => ({
      ...run,
      variant: names.get(run.variantHash),
      output: outputs.get(run.serial),
    }));
  };
  const answers = async () =>
    (await runs()).map(({ caseId, variant, output }) => `${caseId} ${variant} ${output}`).sort();

  /** Drops case `a` and corrects the key of `b` in QUIZ, under a signed resolution. */
  const resolveQuiz = async () => {
    const [a = "", b = "", c = ""] = read(QUIZ_FILE).split("\n");
    const corrected = b.replace('"expected":"2"', '"expected":"two"');
    await write(QUIZ_FILE, `${corrected}\n${c}\n`);
    const hashOf = (line: string) => caseHash(Case.parse(JSON.parse(line)));
    const common = { environment: "default", reason: "Checked.", evidence: [] };
    const resolutions = [
      { ...common, case: "a", action: "drop", before: hashOf(a), after: null },
      { ...common, case: "b", action: "correct", before: hashOf(b), after: hashOf(corrected) },
    ];
    const place = { checkpoint: "certify", dataset: "quiz", version: 1, follows: [] };
    const draft = {
      subject: [{ name: "b", digest: { sha256: hashOf(b) } }],
      predicate: { kind: "resolution", ...place, resolutions },
    };
    await writeStatement(workspace, await signDraft(workspace, signer, draft));
  };

  return {
    root,
    read,
    write,
    dataset,
    cases,
    runs,
    answers,
    resolveQuiz,
    importCasesFrom,
    importRunsFrom,
  };
}

/** The problems of a refused import, as `line: message`. */
export function problemsOf(importing: Promise<unknown>) {
  return importing.then(
    () => [],
    ({ problems }: GroundsealError) => problems.map(({ line, message }) => `${line}: ${message}`),
  );
}
