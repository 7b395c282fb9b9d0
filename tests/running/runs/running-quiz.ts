import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import { allCases } from "../../../core/dataset/loading/dataset.ts";
import { openForGrading } from "../../../core/grading/grades/open-for-grading.ts";
import { importCases } from "../../../core/grading/importing/import-cases.ts";
import { planBatches } from "../../../core/running/runs/batches.ts";
import { agentsFor } from "../../../core/running/runs/variants.ts";
import { openRunner } from "../../../core/running/runs/runner.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { startModelServer, type Script } from "../../support/model-server.ts";
import { askForNoCouncil, CASES } from "../../support/small-dataset.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { useStandIn } from "./stand-in.ts";
import { suiteTools } from "../../../core/grading/suites/index.ts";

/** The quiz's four cases in two environments, with the variants `ann` and `bob` on a stand-in model. */
export async function runningQuiz(script: Script = () => "yes", settings: object = {}) {
  const [place, server] = await Promise.all([temporaryWorkspace(), startModelServer(script)]);
  onTestFinished(() => server.close());
  const { workspace, root, write } = place;
  const file = await write("../quiz.csv", CASES);
  await importCases(workspace, { dataset: "quiz", file, environmentColumn: "environment" });
  await askForNoCouncil(workspace, "quiz");
  const configure = (others: object) => useStandIn(root, server.url, ["ann", "bob"], others);
  await configure(settings);
  const checkpoints = checkpointsOf(place);
  const store = await workspace.store();
  const open = () => openForGrading(workspace, "quiz", { provisional: true });

  /** What the environments' workflows do, without Temporal. True if every slot was filled. */
  async function fill(rounds = 1) {
    const dataset = await open();
    const terms = {
      dataset: "quiz",
      snapshot: dataset.snapshot.hash,
      variants: (await agentsFor(workspace, dataset)).map(({ variant }) => variant),
      rounds,
      cancellations: (await store.cancellations("quiz")).count,
      job: randomUUID(),
    };
    const orders = dataset.environments.map(({ name }) => ({ ...terms, environment: name }));
    const batches = [];
    for (const order of orders) {
      for (const batch of await planBatches(workspace, dataset, order))
        batches.push({ order, batch });
    }
    const runner = await openRunner(workspace, { taskTools: suiteTools });
    const { signal } = new AbortController();
    const work = batches.map(({ order, batch }) => runner.runBatch(dataset, order, batch, signal));
    await Promise.allSettled(work);
    await runner.close();
    return (await Promise.all(work)).every(Boolean);
  }

  async function runs() {
    const all = await store.runsOf("quiz", allCases(await open()));
    const accounts = await store.transcripts(all.map(({ serial }) => serial));
    return all.map((run) => ({ ...run, ...accounts.get(run.serial) }));
  }
  const counted = async () => (await runs()).filter((run) => run.counted);
  return { ...place, ...checkpoints, server, store, configure, open, fill, runs, counted };
}

export async function approvedQuiz(script?: Script, settings?: object) {
  const quiz = await runningQuiz(script, settings);
  await quiz.pass({ kind: "plan" });
  return quiz;
}
