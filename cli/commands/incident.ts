import { Option, type Command } from "commander";
import type { IncidentRequest } from "../../core/audit/drafting/incident.ts";
import { examples, repeatable, workspaceAction } from "../action.ts";

type Options = Omit<IncidentRequest, "dataset" | "files" | "events"> & { event?: string[] };

const VERDICTS = ["malicious", "benign", "undecidable"];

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
    .option("--query <sql>", "returns the events that matter")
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
    .action(
      workspaceAction<Options>(async ({ workspace, args: [dataset = "", ...files], options }) => {
        const { recordIncident } = await import("../../core/audit/drafting/incident.ts");
        const { showIncident } = await import("../views/drafting.ts");
        const request = { ...options, dataset, files, events: options.event };
        const incident = await recordIncident(workspace, request);
        return { json: incident, text: () => showIncident(dataset, incident) };
      }),
    );
}
