import type { RunOptions } from "../../temporal/run.ts";
import { pipelineAction } from "../pipeline-action.ts";
import { showRunsMade } from "../views/runs.ts";

export default pipelineAction<RunOptions & { variant?: string[] }>(
  async ({ pipeline, dataset, options }) => {
    const made = await pipeline.run(dataset, { ...options, variants: options.variant });
    return { json: made, text: () => showRunsMade(made) };
  },
);
