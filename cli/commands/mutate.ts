import type { Command } from "commander";
import type { MutateOptions } from "../../core/grading/detections/mutations/mutate.ts";
import { examples, workspaceAction } from "../action.ts";

export function addMutate(program: Command): void {
  program
    .command("mutate")
    .description("write hidden variations of the attacks that detections must catch")
    .argument("<dataset>")
    .option("--case <id>", "only this case")
    .option("--seed <text>", "the same seed gives the same files (default: 1)")
    .addHelpText("after", examples("mutate triage", "mutate triage --case lsass-rule --seed 7"))
    .action(
      workspaceAction<MutateOptions>(async ({ workspace, args: [name = ""], options }) => {
        const { mutate } = await import("../../core/grading/detections/mutations/mutate.ts");
        const { showMutating } = await import("../views/detections.ts");
        const mutating = await mutate(workspace, name, options);
        return { json: mutating, text: () => showMutating(name, mutating) };
      }),
    );
}
