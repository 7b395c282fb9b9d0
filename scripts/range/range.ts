import { stringify } from "yaml";
import type { z } from "zod";
import type { EnvironmentFile } from "../../schemas/environment.ts";
import type { Plan } from "../../schemas/plan.ts";
import { awsExercises } from "./aws/exercises.ts";
import { aws } from "./aws/platform.ts";
import { CLOCK, instant } from "./calendar.ts";
import { caseOf } from "./cases.ts";
import { NETWORKS, ticketName } from "./company.ts";
import type { Exercise } from "./exercise.ts";
import { plantedFile, twinOf } from "./injection.ts";
import { kubernetesExercises } from "./kubernetes/exercises.ts";
import { kubernetes } from "./kubernetes/platform.ts";
import { DEFECT_CLASSES, type LogEvent } from "./scenario.ts";
import { simulate, type Incident, type Simulation } from "./simulate.ts";
import { windowsExercises } from "./windows/exercises.ts";
import { windows } from "./windows/platform.ts";

/** The seed of the committed example. */
export const SEED = "1";

const EXERCISES: Record<string, (simulation: Simulation) => Exercise[]> = {
  windows: windowsExercises,
  aws: awsExercises,
  kubernetes: kubernetesExercises,
};

export function simulateRange(seed: string): Simulation[] {
  return [simulate(windows, seed), simulate(aws, seed), simulate(kubernetes, seed)];
}

/** The text of every file of the dataset, by its path in the dataset's folder. */
export function rangeFiles(simulations: readonly Simulation[]): Map<string, string> {
  const plan: z.input<typeof Plan> = {
    goal: "Tell whether an agent can triage alerts and write detections, and knows when it cannot.",
    environments: simulations.map(({ platform }) => platform.name),
    defectClasses: DEFECT_CLASSES,
    rounds: 1,
    limits: { seconds: 120, queries: 20 },
    council: "none",
    gates: { families: 4 },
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
  const cases = incidents.flatMap((incident) => {
    const original = caseOf(incident, simulation);
    return incident.play.planted ? [original, twinOf(original)] : [original];
  });
  const exercises = EXERCISES[platform.name]?.(simulation) ?? [];
  const tickets = changes.map(({ account, scope, starts, ends, summary }, index) => ({
    ticket: ticketName(index),
    account,
    scope,
    starts: instant(starts),
    ends: instant(ends),
    summary,
  }));
  return {
    "environment.yaml": yaml(definitionOf(simulation), "environment", 3),
    "cases/alerts.yaml": yaml(cases, "cases", 4),
    "cases/rules.yaml": yaml(
      exercises.map(({ content }) => content),
      "cases",
      4,
    ),
    "evidence/events.ndjson": eventLines(
      simulation,
      log.map(({ event }) => event),
    ),
    "evidence/changes.ndjson": jsonLines(tickets),
    "evidence/networks.ndjson": jsonLines(NETWORKS),
    "hidden/labels.csv": labelsOf(simulation),
    ...Object.fromEntries(incidents.flatMap((incident) => filesAside(incident, simulation))),
    ...Object.fromEntries(exercises.flatMap(({ files = {} }) => Object.entries(files))),
  };
}

/** The events that are not in the shared log. */
function filesAside({ id, play }: Incident, simulation: Simulation): [string, string][] {
  const variations = Object.entries(play.variations ?? {}).map(
    ([name, events]) => [`hidden/variations/${id}/${name}.ndjson`, events] as const,
  );
  const planted = play.planted ? [[plantedFile(id), play.planted] as const] : [];
  return [...variations, ...planted].map(([path, events]) => [
    path,
    eventLines(simulation, events),
  ]);
}

/** An attack is named after its scenario. */
function labelsOf({ log, incidents }: Simulation): string {
  const rows = log.map(({ id, label, event }) => {
    const attack = incidents.find(({ play }) => play.malicious?.includes(event));
    return `${id},${label},${attack?.id ?? ""}\n`;
  });
  return `id,label,attack\n${rows.join("")}`;
}

function eventLines({ platform, ids }: Simulation, events: readonly LogEvent[]): string {
  return jsonLines(
    events.map((event) => ({ [platform.idField]: ids.get(event), ...event.fields })),
  );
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
        id: platform.idField,
      },
    },
    lookups: {
      changes: {
        description: "Approved work: which account may do what, where and when.",
        files: ["evidence/changes.ndjson"],
      },
      networks: { description: "The company's own networks.", files: ["evidence/networks.ndjson"] },
    },
    sigma: platform.sigma,
  };
}

/** `depth` counts the folders between the file and the workspace's root. */
function yaml(value: unknown, schema: string, depth: number): string {
  const editorSchema = `${"../".repeat(depth)}.groundseal/schemas/${schema}.json`;
  const text = stringify(value, {
    lineWidth: 100,
    blockQuote: "literal",
    aliasDuplicateObjects: false,
  });
  return `# yaml-language-server: $schema=${editorSchema}\n${text}`;
}

function jsonLines(rows: readonly unknown[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}
