import type { Command } from "commander";
import { examples, lazily, positiveInteger, repeatable, withTrustOptions } from "../definition.ts";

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

export function addCancel(program: Command): void {
  program
    .command("cancel")
    .description("stop a dataset's runs, and keep those that have finished")
    .argument("<dataset>")
    .addHelpText("after", examples("cancel triage"))
    .action(lazily(() => import("../actions/cancel.ts")));
}
