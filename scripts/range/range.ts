import { stringify } from "yaml";
import type { z } from "zod";
import type { EnvironmentFile } from "../../schemas/environment.ts";
import type { Plan } from "../../schemas/plan.ts";
import { aws } from "./aws/platform.ts";
import { CLOCK, instant } from "./calendar.ts";
import { caseOf } from "./cases.ts";
import { NETWORKS } from "./company.ts";
import { kubernetes } from "./kubernetes/platform.ts";
import { DEFECT_CLASSES } from "./scenario.ts";
import { simulate, type Simulation } from "./simulate.ts";
import { windows } from "./windows/platform.ts";

/** The seed of the committed example. */
export const SEED = "1";

const FIRST_TICKET = 4100;

export function simulateRange(seed: string): Simulation[] {
  return [simulate(windows, seed), simulate(aws, seed), simulate(kubernetes, seed)];
}

/** The text of every file of the dataset, by its path in the dataset's folder. */
export function rangeFiles(simulations: readonly Simulation[]): Map<string, string> {
  const plan: z.input<typeof Plan> = {
    goal: "Tell whether an agent can triage an alert from the logs, and knows when it cannot.",
    environments: simulations.map(({ platform }) => platform.name),
    defectClasses: DEFECT_CLASSES,
    rounds: 1,
    limits: { seconds: 120, queries: 20 },
    // Two of the four scripted variants are poor on purpose, and often share a wrong answer.
    gates: { families: 4, agreement: 3 },
  };
  return new Map([
    ["plan.yaml", yaml(plan, "plan", 2)],
    ...simulations.flatMap((simulation) =>
      Object.entries(environmentFiles(simulation)).map(
        ([path, text]) => [`${simulation.platform.name}/${path}`, text] as const,
      ),
    ),
  ]);
}

function environmentFiles(simulation: Simulation): Record<string, string> {
  const { platform, log, changes, incidents } = simulation;
  const cases = incidents.map((incident) => caseOf(incident, simulation));
  const tickets = changes.map(({ account, scope, starts, ends, summary }, index) => ({
    ticket: `CHG-${FIRST_TICKET + index}`,
    account,
    scope,
    starts: instant(starts),
    ends: instant(ends),
    summary,
  }));
  const events = log.map(({ id, event }) => ({ [platform.idField]: id, ...event.fields }));
  return {
    "environment.yaml": yaml(definitionOf(simulation), "environment", 3),
    "cases/alerts.yaml": yaml(cases, "cases", 4),
    "evidence/events.ndjson": jsonLines(events),
    "evidence/changes.ndjson": jsonLines(tickets),
    "evidence/networks.ndjson": jsonLines(NETWORKS),
    "hidden/labels.csv": `id,label\n${log.map(({ id, label }) => `${id},${label}\n`).join("")}`,
  };
}

function definitionOf({ platform }: Simulation): z.input<typeof EnvironmentFile> {
  return {
    description: platform.description,
    origin: "lab",
    clock: instant(CLOCK),
    tables: {
      events: {
        description: `${platform.description} ${platform.idField} is an event's id.`,
        files: ["evidence/events.ndjson"],
        time: platform.timeField,
      },
    },
    lookups: {
      changes: {
        description: "Approved work: which account may do what, where and when.",
        files: ["evidence/changes.ndjson"],
      },
      networks: { description: "The company's own networks.", files: ["evidence/networks.ndjson"] },
    },
  };
}

/** `depth` counts the folders between the file and the workspace's root. */
function yaml(value: unknown, schema: string, depth: number): string {
  const editorSchema = `${"../".repeat(depth)}.groundseal/schemas/${schema}.json`;
  return `# yaml-language-server: $schema=${editorSchema}\n${stringify(value, { lineWidth: 100, blockQuote: "literal" })}`;
}

function jsonLines(rows: readonly unknown[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}
