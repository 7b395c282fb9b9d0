import { InvalidArgumentError, Option, type Command } from "commander";
import type { Gate } from "../../schemas/statement.ts";
import { examples, lazily, signingCommand } from "../definition.ts";

const GATES: readonly Gate[] = ["disputes", "audit", "rounds", "sanity", "classes", "wrongTruths"];

export function addStart(program: Command): void {
  program
    .command("start")
    .description("begin or resume the pipeline, and take up any edit or new runs")
    .argument("<dataset>")
    .addHelpText("after", examples("start triage"))
    .action(lazily(() => import("../actions/start.ts")));
}

export function addStatus(program: Command): void {
  program
    .command("status")
    .description("show where a dataset stands, and what to do next")
    .argument("[dataset]", "its name (default: all of them)")
    .addHelpText("after", examples("status triage", "status triage --json"))
    .action(lazily(() => import("../actions/status.ts")));
}

export function addApprove(program: Command): void {
  const approve = program.command("approve").description("sign the plan, or the push");

  signingCommand(approve, "plan", "checkpoint 1: sign the plan, and let the work begin")
    .addHelpText("after", examples("approve plan triage"))
    .action(lazily(() => import("../actions/approve-plan.ts")));

  signingCommand(approve, "push", "checkpoint 3: sign the pin, then commit, tag and push")
    .option("--branch <name>", "push to this review branch, not the current one")
    .option("--remote <name>", "push to this remote, not the branch's own")
    .option("--waive <gates>", "push over this unmet gate: secrets", gatesAmong(["secrets"]))
    .option("--reason <text>", "why it is waived; the pin records it")
    .addHelpText(
      "after",
      examples(
        "approve push triage",
        "approve push triage --branch review/v2",
        'approve push triage --waive secrets --reason "The lab and its accounts are gone"',
      ),
    )
    .action(lazily(() => import("../actions/approve-push.ts")));
}

export function addCertify(program: Command): void {
  signingCommand(program, "certify", "checkpoint 2: sign audited environments")
    .option(
      "-e, --environment <names>",
      "the environment to certify, or several with commas between",
    )
    .addOption(
      new Option("--all", "every one that waits for your certificate").conflicts("environment"),
    )
    .option("--waive <gates>", `sign over these unmet gates: ${GATES.join(",")}`, gatesAmong(GATES))
    .option("--reason <text>", "why they are waived; the certificate records it")
    .addHelpText(
      "after",
      examples(
        "certify triage --environment windows",
        "certify triage --all",
        'certify triage --environment aws --waive audit --reason "Only one family can see this data"',
      ),
    )
    .action(lazily(() => import("../actions/certify.ts")));
}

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
    .action(lazily(() => import("../actions/reject.ts")));
}

export function addDiff(program: Command): void {
  program
    .command("diff")
    .description("compare two versions of a dataset, case by case")
    .argument("<dataset>")
    .argument("[from]", "a pinned version, such as v1 (default: the newest)")
    .argument("[to]", "a pinned version (default: the work tree)")
    .addHelpText("after", examples("diff triage", "diff triage v1 v2"))
    .action(lazily(() => import("../actions/diff.ts")));
}

export function addLog(program: Command): void {
  program
    .command("log")
    .description("show each version: who signed what, and what changed")
    .argument("<dataset>")
    .addHelpText("after", examples("log triage"))
    .action(lazily(() => import("../actions/log.ts")));
}

function gatesAmong(gates: readonly string[]): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => {
    const named = text.split(",").map((name) => name.trim());
    if (named.every((name) => gates.includes(name))) return [...earlier, ...named];
    throw new InvalidArgumentError(`The gates are ${gates.join(", ")}.`);
  };
}
