import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openPipeline } from "../../temporal/pipeline.ts";
import { checkpointsOf } from "./checkpoints.ts";
import { importQuiz } from "./small-dataset.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "./workspace.ts";

export const WAIVE = { waive: ["disputes"], reason: "Known." } as const;

/** A pipeline on a real Temporal server, closed before its workspace is removed. */
export function pipelineIn({ workspace }: TemporaryWorkspace) {
  const pipeline = openPipeline(workspace);
  onTestFinished(() => pipeline.close());
  return pipeline;
}

export async function quizPipeline() {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  const pipeline = pipelineIn(place);
  const { signer } = place;

  async function certifyAll() {
    await pipeline.approvePlan("quiz", { signer });
    await pipeline.certify("quiz", { signer, environment: "north", ...WAIVE });
    return pipeline.certify("quiz", { signer, environment: "south", ...WAIVE });
  }
  return {
    ...place,
    pipeline,
    certifyAll,
    async pin() {
      await certifyAll();
      return pipeline.approvePush("quiz", { signer });
    },
    edit: editorOf(place),
  };
}

/** The quiz at version 1, for tests that need a pin and no Temporal. */
export async function pinnedQuiz() {
  const place = await temporaryWorkspace();
  await importQuiz(place);
  const { pin } = checkpointsOf(place);
  await pin();
  return { ...place, pin, edit: editorOf(place) };
}

/** Replaces text in a file of the dataset. */
export function editorOf({ root, write }: TemporaryWorkspace) {
  return async (path: string, before: string | RegExp, after: string) => {
    const text = await readFile(join(root, "datasets/quiz", path), "utf8");
    if (text.replace(before, after) === text) throw new Error(`${path} lacks ${before}`);
    await write(`datasets/quiz/${path}`, text.replace(before, after));
  };
}
