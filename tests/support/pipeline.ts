import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openPipeline } from "../../temporal/pipeline.ts";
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
    /** Replaces text in a file of the dataset. */
    async edit(path: string, before: string | RegExp, after: string) {
      const text = await readFile(join(place.root, "datasets/quiz", path), "utf8");
      if (text.replace(before, after) === text) throw new Error(`${path} lacks ${before}`);
      await place.write(`datasets/quiz/${path}`, text.replace(before, after));
    },
  };
}
