import type { Command } from "commander";
import type { RunOptions } from "../../temporal/run.ts";
import { examples, positiveInteger, repeatable } from "../action.ts";
import { pipelineAction } from "../pipeline-action.ts";
import { withTrustOptions } from "../trust-options.ts";

export function addRun(program: Command): void {
  withTrustOptions(program.command("run"))
    .description("verify a dataset, then make the runs that it lacks")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .option("--variant <name>", "run only this variant; repeatable", repeatable)
    .option("--rounds <number>", "rounds to fill, in place of the plan's", positiveInteger)
    .option("--provisional", "accept files that are not pinned; the plan must be approved")
    .addHelpText("after", examples("run triage", "run triage --variant mine --rounds 10"))
    .action(
      pipelineAction<RunOptions & { variant?: string[] }>(
        async ({ pipeline, dataset, options }) => {
          const { showRunsMade } = await import("../views/runs.ts");
          const made = await pipeline.run(dataset, { ...options, variants: options.variant });
          return { json: made, text: () => showRunsMade(made) };
        },
      ),
    );
}
