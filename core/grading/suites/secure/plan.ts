import { parseDocument } from "yaml";
import type { Plan } from "../../../../schemas/plan.ts";
import type { SuiteMode } from "../../../../schemas/suite.ts";
import { TEMPERATURE } from "./tasks.ts";

/** The plan's text with the suite and its mode. A temperature that it already has stays. */
export function asSecurePlan(text: string, earlier: Plan | undefined, mode: SuiteMode): string {
  if (earlier?.suite?.name === "secure" && earlier.suite.mode === mode) return text;
  const document = parseDocument(text);
  document.set("suite", document.createNode({ name: "secure", mode }, { flow: true }));
  if (!earlier?.suite && !document.has("temperature")) document.set("temperature", TEMPERATURE);
  return document.toString({ lineWidth: 0 });
}
