import type { CaseInput } from "../../schemas/case.ts";
import { alertLines } from "./cases.ts";
import type { Simulation } from "./simulate.ts";

/** A case about rules, set in the logs that the scenarios left. */
export interface Exercise {
  content: CaseInput;
  /** By their paths in the environment's folder. */
  files?: Record<string, string>;
}

/** Asks for a rule against the technique of one scenario, whose alert is the sample. */
export function detectionTask(
  simulation: Simulation,
  request: { attack: string; technique: string; language: "SQL" | "Sigma"; terms: string },
): CaseInput["task"] {
  const { attack, technique, language, terms } = request;
  const incident = simulation.incidents.find(({ id }) => id === attack);
  if (!incident) throw new Error(`There is no scenario ${attack}.`);
  const sample = alertLines(incident, simulation).slice(1).join("\n");
  return {
    input: `Detect: ${technique}
Language: ${language}
${sample}

That event is part of a confirmed attack. Write a rule that catches it, and would catch the same
technique next time. ${terms}
Reply with JSON: {"rule": "…"}
`,
  };
}
