import type { Command } from "commander";
import { GroundsealError } from "../../core/base/errors.ts";
import { examples, workspaceAction } from "../action.ts";

export function addTry(program: Command): void {
  program
    .command("try")
    .description("make one uncounted run, and show everything about it")
    .argument("<dataset>")
    .argument("<case>")
    .requiredOption("--variant <name>", "the variant to run")
    .addHelpText("after", examples("try triage lsass-dump --variant mine"))
    .action(
      workspaceAction<{ variant: string }>(async ({ workspace, terminal, args, options }) => {
        const [dataset = "", caseId = ""] = args;
        const { tryCase } = await import("../../core/pipeline/trying/try-case.ts");
        const { showTrial, headingOf } = await import("../views/trial.ts");
        const stopping = new AbortController();
        const stopped = new GroundsealError("interrupted", "The run was stopped.", "Try it again.");
        process.once("SIGINT", () => stopping.abort(stopped));
        const trial = await tryCase(workspace, dataset, {
          case: caseId,
          variant: options.variant,
          signal: stopping.signal,
          onStep: (step) => terminal.progress(headingOf(step)),
        });
        const exitStatus = trial.outcome === "harness-fault" ? 1 : 0;
        return { json: trial, text: () => showTrial(trial), exitStatus };
      }),
    );
}
