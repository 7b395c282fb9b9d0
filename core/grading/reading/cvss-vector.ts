import { createRequire } from "node:module";
import type * as Calculators from "ae-cvss-calculator";

/** Each base metric, in the specification's order, with the letters that it can take. */
type BaseMetrics = Record<string, string>;

const V2 = { AV: "LAN", AC: "HML", Au: "MSN", C: "NPC", I: "NPC", A: "NPC" };
const V3 = { AV: "NALP", AC: "LH", PR: "NLH", UI: "NR", S: "UC", C: "HLN", I: "HLN", A: "HLN" };
const V4 = {
  ...{ AV: "NALP", AC: "LH", AT: "NP", PR: "NLH", UI: "NPA" },
  ...{ VC: "HLN", VI: "HLN", VA: "HLN", SC: "HLN", SI: "HLN", SA: "HLN" },
};

type Calculator = "Cvss2" | "Cvss3P0" | "Cvss3P1" | "Cvss4P0";

const VERSIONS: Record<string, { metrics: BaseMetrics; calculator: Calculator }> = {
  "2.0": { metrics: V2, calculator: "Cvss2" },
  "3.0": { metrics: V3, calculator: "Cvss3P0" },
  "3.1": { metrics: V3, calculator: "Cvss3P1" },
  "4.0": { metrics: V4, calculator: "Cvss4P0" },
};

const PREFIX = String.raw`CVSS ?:? ?v?(\d\.\d)(?: ?/ ?|(?<=:3\.[01])[,; ]{1,2})`;
const SLASHED = "[A-Z]{1,3}: ?[A-Z]{1,5}(?: ?/ ?[A-Z]{1,3}: ?[A-Z]{1,5}){1,40}";
/** Prose names a few metrics in this way too, so it takes as many as the shortest vector has. */
const LISTED = String.raw`AV: ?[A-Z](?:(?: ?[,;] ?| )(?!AV:)[A-Z]{1,3}: ?[A-Z]\b){5,40}`;
const VECTOR = new RegExp(String.raw`\b(?:${PREFIX})?(${SLASHED}|${LISTED})\b`, "gi");

export interface Vector {
  version: string | undefined;
  /** Such as `AV:N/AC:L`, in capitals. */
  metrics: string;
}

/** Whatever is written like a vector, complete or not. */
export function vectorsIn(text: string): Vector[] {
  return [...text.matchAll(VECTOR)].map(([, version, metrics = ""]) => ({
    version,
    metrics: metrics
      .replaceAll(": ", ":")
      .replace(/[ ,;/]+/g, "/")
      .toUpperCase(),
  }));
}

export function withoutVectors(text: string): string {
  return text.replace(VECTOR, "vector");
}

/** Undefined unless each base metric has one valid value: the calculator would say 0 instead. */
export function baseScore({ version, metrics }: Vector): number | undefined {
  const standard = VERSIONS[version ?? impliedVersion(metrics)];
  if (!standard) return undefined;
  const pairs = metrics.split("/");
  const base: string[] = [];
  for (const [name, letters] of Object.entries(standard.metrics)) {
    const label = `${name.toUpperCase()}:`;
    const [pair = "", other] = new Set(pairs.filter((one) => one.startsWith(label)));
    const value = pair.slice(label.length);
    if (other !== undefined || value.length !== 1 || !letters.includes(value)) return undefined;
    base.push(`${name}:${value}`);
  }
  return new (calculators()[standard.calculator])(base.join("/")).calculateScores().base;
}

function impliedVersion(metrics: string): string {
  if (/\b(?:AT|VC):/.test(metrics)) return "4.0";
  return /\bAU:/.test(metrics) && !/\bPR:/.test(metrics) ? "2.0" : "3.1";
}

let loaded: typeof Calculators | undefined;

/** Loaded at the first vector, so that grading with other checks does not wait for it. */
function calculators(): typeof Calculators {
  loaded ??= createRequire(import.meta.url)("ae-cvss-calculator") as typeof Calculators;
  return loaded;
}
