import type { Suite, SuiteMode } from "../../../schemas/suite.ts";

const TITLES: Record<Suite["name"], string> = {
  secure: "SECURE",
  "rule-generation": "rule generation",
  holdout: "holdout rules",
};

const MEANINGS: Record<SuiteMode, string> = {
  default: "Its figures can differ from those of the original's scoring.",
  published: "It copies the original's scoring, faults included.",
};

export function describeSuite({ name, mode }: Suite): string {
  return `Suite: ${TITLES[name]}, in ${mode} mode. ${MEANINGS[mode]}`;
}
