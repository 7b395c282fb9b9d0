import { cp, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { stringify } from "yaml";
import { listDisputes } from "../../../core/audit/disputes/list-disputes.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import type { ResolutionRequest } from "../../../core/pipeline/resolving/request.ts";
import { resolveCases, type ResolveOptions } from "../../../core/pipeline/resolving/resolve.ts";
import { CASES_FILE, type Answers } from "../../audit/disputes/audited-quiz.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "../../support/workspace.ts";

const RESTORED = ["datasets", "certifications"];

/**
 * One audited workspace for a whole test file. Each call puts its files and records back, while
 * the store keeps what was added.
 */
export function sharedQuiz(cases: object[], answers: Answers, files: Record<string, string> = {}) {
  let place: ReturnType<typeof withQuiz>;
  const copy = (from: string, to: string) =>
    Promise.all(RESTORED.map((name) => cp(join(from, name), join(to, name), { recursive: true })));

  beforeAll(async () => {
    place = withQuiz(await temporaryWorkspace({ shared: true }));
    await place.write("datasets/quiz/plan.yaml", "goal: A quiz.\nenvironments: [main]\n");
    await place.writeCases(cases);
    for (const [path, text] of Object.entries(files))
      await place.write(`datasets/quiz/main/${path}`, text);
    await place.checkpoints.pass({ kind: "plan" });
    await place.answer(answers);
    await place.checkpoints.audit();
    await copy(place.root, join(place.folder, "saved"));
  });
  afterAll(() => place.cleanup());

  return async () => {
    for (const name of RESTORED) await rm(join(place.root, name), { recursive: true });
    await copy(join(place.folder, "saved"), place.root);
    return place;
  };
}

function withQuiz(place: TemporaryWorkspace) {
  const { workspace, signer, root } = place;
  const read = (path: string) => readFile(join(root, path), "utf8");
  const records = async () =>
    (await readdir(join(root, "certifications"), { recursive: true })).sort();
  return {
    ...place,
    read,
    records,
    checkpoints: checkpointsOf(place),
    everything: async () => [await records(), await read(CASES_FILE)],
    writeCases: (cases: object[]) => place.write(CASES_FILE, stringify(cases)),
    resolve: (requests: ResolutionRequest[], options: Partial<ResolveOptions> = {}) =>
      resolveCases(workspace, "quiz", requests, { signer, ...options }),
    async answer(answers: Answers) {
      const rows = Object.entries(answers).flatMap(([id, byVariant]) =>
        Object.entries(byVariant).map(([variant, output]) => ({
          case: id,
          variant,
          family: variant,
          output,
        })),
      );
      const file = await place.write("runs.json", JSON.stringify(rows));
      await importRuns(workspace, { dataset: "quiz", file });
    },
    async states() {
      const { disputes } = await listDisputes(workspace, "quiz", { all: true });
      return Object.fromEntries(disputes.map((dispute) => [dispute.case, dispute.state]));
    },
  };
}
