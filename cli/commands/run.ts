import type { Command } from "commander";
import {
  examples,
  lazily,
  portNumber,
  positiveInteger,
  repeatable,
  withTrustOptions,
} from "../definition.ts";

export function addTry(program: Command): void {
  program
    .command("try")
    .description("make one uncounted run, and show everything about it")
    .argument("<dataset>")
    .argument("<case>")
    .requiredOption("--variant <name>", "the variant to run")
    .addHelpText("after", examples("try triage lsass-dump --variant mine"))
    .action(lazily(() => import("../actions/try.ts")));
}

export function addRun(program: Command): void {
  withTrustOptions(program.command("run"))
    .description("verify a dataset, then make the runs that it lacks")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .option("--variant <name>", "run only this variant; repeatable", repeatable)
    .option("--rounds <number>", "rounds to fill, in place of the plan's", positiveInteger)
    .option("--provisional", "accept files that are not pinned; the plan must be approved")
    .addHelpText("after", examples("run triage", "run triage --variant mine --rounds 10"))
    .action(lazily(() => import("../actions/run.ts")));
}

export function addServeCases(program: Command): void {
  withTrustOptions(program.command("serve-cases"))
    .description("verify a dataset, then let your own harness make its runs, over HTTP")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .requiredOption("--variant <name>", "the name that the runs are recorded under")
    .option("--agent-version <text>", "another version starts with no runs (default: 1)")
    .option("--family <name>", "the family of the agent's model")
    .option("--provider <name>", "a model provider that sees the evidence; repeatable", repeatable)
    .option("--port <number>", "the port on 127.0.0.1 (default: a free one)", portNumber)
    .option("--until-eof", "stop when standard input closes, as when the caller dies")
    .addHelpText(
      "after",
      examples(
        "serve-cases triage --variant mine",
        "serve-cases triage --variant mine --agent-version 2 --until-eof --json",
      ),
    )
    .action(lazily(() => import("../actions/serve-cases.ts")));
}

export function addCancel(program: Command): void {
  program
    .command("cancel")
    .description("stop a dataset's runs, and keep those that have finished")
    .argument("<dataset>")
    .addHelpText("after", examples("cancel triage"))
    .action(lazily(() => import("../actions/cancel.ts")));
}
