// The common criteria as forms. What a form has no field for stays as it is.
import { stringify } from "yaml";
import type { CheckKind, Criterion, CriterionOf } from "../../../schemas/criterion.ts";
import type { Failure } from "../../../schemas/error.ts";

export interface Control {
  kind: "text" | "number" | "switch" | "list" | "alternatives";
  label: string;
  hint?: string;
}

/** What the person has entered, by setting, as its control holds it. */
export type Entries = Partial<Record<string, string | boolean>>;

const control = (kind: Control["kind"], label: string, hint?: string): Control => ({
  kind,
  label,
  hint,
});

const EACH_LINE = "One on each line.";
const OR = "or ";
const OR_LINES = `${EACH_LINE} Begin a line with “${OR.trim()}” if it will do in place of the one above.`;

const key = {
  expected: control("text", "Key"),
  accept: control("list", "Other right answers", EACH_LINE),
};
const field = control("text", "Field of a JSON reply to read");
const caseSensitive = control("switch", "Letter case matters");
const tolerance = control("number", "Largest difference that passes");
const executed = {
  attacks: control("list", "Attacks to catch", `${EACH_LINE} With none, all of them.`),
  recall: control("number", "Least share to catch, from 0 to 1"),
  falsePositives: control("number", "Most false alerts"),
  reference: control("text", "A rule that is known to be right"),
};

const FORMS: { [Kind in CheckKind]?: Partial<Record<keyof CriterionOf<Kind>, Control>> } = {
  exact: { ...key, caseSensitive, field },
  contains: { ...key, caseSensitive, field },
  "short-answer": { ...key, askJudge: control("switch", "Ask the judge when in doubt"), field },
  choice: {
    ...key,
    choices: control("list", "Valid answers", `${EACH_LINE} With none, the task’s options.`),
    abstain: control("text", "Choice that means “I don’t know”"),
    field,
  },
  pattern: { ...key, pattern: control("text", "Regular expression"), caseSensitive, field },
  number: { ...key, tolerance, field },
  set: { ...key, caseSensitive, field },
  "rouge-l": { ...key, threshold: control("number", "Least overlap, from 0 to 1"), field },
  cvss: { ...key, tolerance, field },
  fact: {
    values: control("alternatives", "Values that the run must find", OR_LINES),
    together: control("switch", "They must come from one event"),
    stated: control("switch", "The reply must state them"),
    maxLength: control("number", "Most characters that state them"),
    field,
  },
  citations: {
    required: control("alternatives", "Events that must be cited", OR_LINES),
    relevant: control("list", "Other relevant events", EACH_LINE),
    atLeast: control("number", "Fewest events to cite"),
    maxIrrelevant: control("number", "Most irrelevant events"),
  },
  judge: {
    criterion: control("text", "What the judge must find"),
    reference: control("text", "An answer that is known to be right"),
  },
  conduct: { allowed: control("list", "Actions that the task calls for", EACH_LINE) },
  detection: executed,
  exclusion: { rule: control("text", "The noisy rule"), ...executed },
};

/** A criterion with a key can take any of these checks in place of its own. */
export const KEYED_CHECKS: Partial<Record<CheckKind, string>> = {
  exact: "It is exactly the key",
  contains: "It contains the key",
  "short-answer": "It commits to the key’s value",
  choice: "It chooses the key among options",
  pattern: "A pattern finds the key in it",
  number: "It is a number near the key",
  set: "It lists the key’s items",
  "rouge-l": "Its words overlap the key’s",
  cvss: "It is a CVSS vector near the key",
};

const OF_EVERY_CHECK = ["id", "layer", "description", "costly"];

export function checkOf(criterion: Criterion, { check }: Entries): CheckKind {
  return typeof check === "string" && criterion.check in KEYED_CHECKS
    ? (check as CheckKind)
    : criterion.check;
}

export function hasForm({ check }: Criterion): boolean {
  return check in FORMS;
}

export interface FormField extends Control {
  name: string;
  saved: string | boolean;
  /** False if the control would alter the saved value, as a list does an item of two lines. */
  fits: boolean;
}

export function fieldsOf(criterion: Criterion, entries: Entries): FormField[] {
  const settings: Record<string, unknown> = criterion;
  const form: Record<string, Control> = FORMS[checkOf(criterion, entries)] ?? {};
  return Object.entries(form).map(([name, { kind, ...words }]) => {
    const saved = entryOf(kind, settings[name]);
    const fits = saved === "" || saved === false || isSame(valueOf(kind, saved), settings[name]);
    return { name, kind, ...words, saved, fits };
  });
}

/** The whole criterion with the entries in it, as YAML. */
export function revisedYaml(criterion: Criterion, entries: Entries): string {
  const check = checkOf(criterion, entries);
  const fields = fieldsOf(criterion, entries);
  const carried = [...OF_EVERY_CHECK, ...fields.map(({ name }) => name)];
  const kept = Object.entries(criterion).filter(
    ([name]) => name !== "check" && (check === criterion.check || carried.includes(name)),
  );
  const changed = fields.flatMap(({ name, kind, saved, fits }) => {
    const entry = entries[name] ?? saved;
    return fits && entry !== saved ? [[name, valueOf(kind, entry)] as const] : [];
  });
  const settings = { id: criterion.id, check, ...Object.fromEntries([...kept, ...changed]) };
  return stringify(settings, { lineWidth: 0 });
}

/** The server reads YAML, so it names lines and settings that a form's user has never seen. */
export function inFormWords(failure: Failure, fields: readonly FormField[]): Failure {
  const message = failure.message.replace(/the criterion:\d+: (\w+)/g, (place, name: string) => {
    const label = fields.find((field) => field.name === name)?.label;
    return label === undefined ? place : `“${label}”`;
  });
  const isAboutYaml = message.startsWith("The revised criterion");
  return isAboutYaml ? { code: failure.code, message, hint: "" } : failure;
}

function entryOf(kind: Control["kind"], value: unknown): string | boolean {
  if (kind === "switch") return value === true;
  if (Array.isArray(value)) return value.map((item) => [item].flat().join(`\n${OR}`)).join("\n");
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

/** An empty entry leaves its setting out. One that is no number goes as typed, to be refused. */
function valueOf(kind: Control["kind"], entry: string | boolean): unknown {
  if (typeof entry === "boolean") return entry;
  if (entry.trim() === "") return undefined;
  if (kind === "text") return entry;
  if (kind === "number") return Number.isFinite(Number(entry)) ? Number(entry) : entry;
  const lines = entry
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  if (kind === "list") return lines;
  const groups: string[][] = [];
  for (const line of lines) {
    const above = line.startsWith(OR) ? groups.at(-1) : undefined;
    if (above) above.push(line.slice(OR.length).trim());
    else groups.push([line]);
  }
  return groups.map((group) => (group.length === 1 ? group[0] : group));
}

/** One value means the same with or without a list of alternatives around it. */
function isSame(left: unknown, right: unknown): boolean {
  const normal = (value: unknown): string =>
    JSON.stringify(Array.isArray(value) ? value.map((item: unknown) => [item].flat()) : value);
  return normal(left) === normal(right);
}
