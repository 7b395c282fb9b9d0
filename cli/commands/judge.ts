import { Option, type Command } from "commander";
import type { Label } from "../../schemas/judge-test.ts";
import { encodingOption, examples, lazily, positiveInteger, sheetOption } from "../definition.ts";

const LABELS = ["pass", "fail"] satisfies Label[];

export function addJudge(program: Command): void {
  const judge = program
    .command("judge")
    .description("test and certify a judge, and label runs for it");
  addTest(judge);
  addLabel(judge);
  addCertify(judge);
}

function addTest(group: Command): void {
  group
    .command("test")
    .description("compare a judge's verdicts with labelled examples")
    .argument("<judge>")
    .argument("[file]", "the examples: JSON Lines, JSON, YAML, CSV or TSV")
    .option("--starter", "use the model-labelled examples that ship with groundseal")
    .option("--verdicts <file>", "score saved verdicts and call no model; this cannot certify")
    .option("--tuning", "mark the examples as used for tuning, so that they never certify")
    .addOption(encodingOption())
    .addOption(sheetOption())
    .addHelpText(
      "after",
      examples(
        "judge test strict --starter",
        "judge test strict held-out.jsonl",
        "judge test other examples.jsonl --verdicts verdicts.jsonl",
      ),
    )
    .action(lazily(() => import("../actions/judge-test.ts")));
}

function addLabel(group: Command): void {
  group
    .command("label")
    .description("turn a saved run into a labelled example")
    .argument("<dataset>")
    .argument("<case>")
    .requiredOption("--variant <name>", "the variant that made the run")
    .option("--round <number>", "the run's round", positiveInteger, 1)
    .requiredOption("--criterion <id>", "a criterion that the judge decides")
    .addOption(
      new Option("--label <label>", "what the judge ought to say")
        .choices(LABELS)
        .makeOptionMandatory(),
    )
    .option("--kind <kind>", "what to group it under in a test (default: the case's type)")
    .addHelpText(
      "after",
      examples("judge label triage lsass-dump --variant mine --criterion grounded --label fail"),
    )
    .action(lazily(() => import("../actions/judge-label.ts")));
}

function addCertify(group: Command): void {
  group
    .command("certify")
    .description("sign that a judge passed its tests on fresh examples")
    .argument("<judge>")
    .option(
      "--dataset <name>",
      "use this plan's limits (default: the strictest that uses the judge)",
    )
    .option("--expect <hash>", "refuse to sign any other judge pin")
    .addHelpText("after", examples("judge certify strict"))
    .action(lazily(() => import("../actions/judge-certify.ts")));
}
