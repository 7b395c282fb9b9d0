import { Option, type Command } from "commander";
import { examples, lazily, repeatable } from "../definition.ts";

const VERDICTS = ["malicious", "benign", "undecidable"];

export function addDemo(program: Command): void {
  program
    .command("demo")
    .description("run the whole pipeline on a copy of the example")
    .argument("[folder]", "where the copy goes (default: a temporary folder)")
    .option(
      "--model <name>",
      "a model of this workspace, to judge the hardest cases; it is paid for",
    )
    .option("--verbose", "show all that each step's own command would")
    .addHelpText("after", examples("demo", "demo playground --yes", "demo --model claude"))
    .action(lazily(() => import("../actions/demo.ts")));
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("make a workspace, with you as its first maintainer")
    .argument("[folder]", "where to make it (default: here)")
    .option("--email <address>", "sign under this address, not git's user.email")
    .addHelpText("after", examples("init my-benchmarks", "init --key ~/.ssh/id_ed25519"))
    .action(lazily(() => import("../actions/init.ts")));
}

export function addIncident(program: Command): void {
  program
    .command("incident")
    .description("freeze an incident's exported events and their clock, and write its brief")
    .argument("<dataset>")
    .argument("<files...>", "the exported events")
    .requiredOption("--id <id>", "the id of its case")
    .requiredOption("--scenario <text>", "what happened")
    .addOption(
      new Option("--verdict <verdict>", "the right verdict")
        .choices(VERDICTS)
        .makeOptionMandatory(),
    )
    .addOption(
      new Option("--overturns <verdict>", "the wrong verdict that was first given").choices(
        VERDICTS,
      ),
    )
    .addOption(new Option("--type <type>", "the type of the case").choices(["triage", "detection"]))
    .option("--query <query>", "returns the events that matter")
    .addOption(
      new Option("--event <id>", "an event that matters; repeatable")
        .argParser(repeatable)
        .conflicts("query"),
    )
    .option("--question <text>", "what the agent is asked")
    .option("-e, --environment <name>", "needed if the dataset has several")
    .option("--table <name>", "needed if several tables have an id")
    .option("--clock <time>", "the case's clock (default: just after the last event)")
    .addHelpText(
      "after",
      examples(
        'incident soc export.ndjson --id stolen-key --verdict malicious --overturns benign --event e-17 --scenario "A leaked key read secrets."',
      ),
    )
    .action(lazily(() => import("../actions/incident.ts")));
}

export function addLoad(program: Command): void {
  program
    .command("load")
    .description("load an environment's evidence, functions and watchlists into its Kusto database")
    .argument("<dataset>")
    .option("-e, --environment <name>", "needed if the dataset has several")
    .option("--replace", "load all afresh, and overwrite what others put under the same names")
    .addHelpText("after", examples("load triage --environment sentinel"))
    .action(lazily(() => import("../actions/load.ts")));
}
