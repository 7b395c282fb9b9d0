import type { Command } from "commander";
import type { Destination } from "../../schemas/standing.ts";
import { commandGroup, examples } from "../action.ts";
import { signingAction, signingCommand } from "../pipeline-action.ts";

export function addApprove(program: Command): void {
  const approve = commandGroup(program, "approve", "sign the plan, or the push");

  signingCommand(approve, "plan", "checkpoint 1: sign the plan, and let the work begin")
    .addHelpText("after", examples("approve plan triage"))
    .action(
      signingAction(({ pipeline, dataset }, signing) => pipeline.approvePlan(dataset, signing)),
    );

  signingCommand(approve, "push", "checkpoint 3: sign the pin, then commit, tag and push")
    .option("--branch <name>", "push to this review branch, not the current one")
    .option("--remote <name>", "push to this remote, not the branch's own")
    .addHelpText("after", examples("approve push triage", "approve push triage --branch review/v2"))
    .action(
      signingAction<Destination>(({ pipeline, dataset, options: { branch, remote } }, signing) =>
        pipeline.approvePush(dataset, { ...signing, branch, remote }),
      ),
    );
}
