import { unique } from "../../../base/values.ts";
import { isObject } from "../../../base/data.ts";

/** A rule as someone wrote it: any field may be missing, or of any type. */
export type Fields = Readonly<Record<string, unknown>>;

export const SEVERITIES: readonly unknown[] = ["low", "medium", "high", "critical"];

/** Of ATT&CK, or of ATLAS. */
const TECHNIQUE_ID = /^(?:AML\.)?T\d{4}(?:\.\d{3})?(?=$|[\s:])/;

export function isText(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}

export function riskScoreOf(rule: Fields): unknown {
  return rule.riskScore ?? rule.risk_score;
}

export function isRiskScore(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= 100;
}

export function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat();
}

/** The sorted ATT&CK ids of a flat `threat[].technique`, or of Kibana's nested form. */
export function techniquesOf(threat: unknown, { nested }: { nested: boolean }): string[] {
  const entries = listOf(threat).flatMap((entry) =>
    isObject(entry)
      ? [...listOf(entry.technique), ...listOf(entry.subtechnique).filter(isNoTitle)]
      : [entry],
  );
  const below = entries.flatMap((entry) => (isObject(entry) ? listOf(entry.subtechnique) : []));
  const ids = [...entries, ...(nested ? below : [])].map((one) => (isObject(one) ? one.id : one));
  return unique(ids.filter(isText).map(normalTechnique)).sort();
}

export function isTechniqueId(text: string): boolean {
  return TECHNIQUE_ID.test(normalTechnique(text));
}

/** Beside a flat `technique`, the original suite's `subtechnique` is a title: "LSASS Memory". */
function isNoTitle(value: unknown): boolean {
  return !isText(value) || isTechniqueId(value);
}

/** Without the name that may follow it. What is no id at all stays, and matches nothing. */
export function normalTechnique(text: string): string {
  const upper = text.trim().toUpperCase();
  return TECHNIQUE_ID.exec(upper)?.[0] ?? upper;
}
