import { Option, type Command } from "commander";
import type { RejectionRequest } from "../../core/pipeline/checkpoints/rejection.ts";
import { examples } from "../action.ts";
import { signingAction, signingCommand } from "../pipeline-action.ts";

export function addReject(program: Command): void {
  const checkpoint = new Option("--checkpoint <name>", "withdraw an earlier checkpoint's approval");
  signingCommand(program, "reject", "say no at a checkpoint, and record why")
    .requiredOption("--reason <text>", "what must change")
    .option("-e, --environment <name>", "reject only this environment")
    .addOption(checkpoint.choices(["plan", "certify", "push"]))
    .addHelpText(
      "after",
      examples(
        'reject triage --reason "One round is too few"',
        'reject triage --environment aws --reason "The export is incomplete"',
      ),
    )
    .action(
      signingAction<RejectionRequest>(({ pipeline, dataset, options }, signing) => {
        const { reason, environment, checkpoint } = options;
        return pipeline.reject(dataset, { ...signing, reason, environment, checkpoint });
      }),
    );
}
