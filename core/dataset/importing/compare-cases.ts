import { Case } from "../../../schemas/case.ts";
import { caseHash } from "../loading/dataset.ts";
import { quote, unique } from "../../base/values.ts";
import { datasetPath, type Workspace } from "../../base/workspace.ts";
import { readExisting, resolvedCases, type Existing, type ExistingCase } from "./existing.ts";
import type { Source } from "./source.ts";
import type { CasesImported } from "../../../schemas/import.ts";
import { safeName } from "./safe-names.ts";

export interface IncomingCase {
  id: string;
  line: number;
  /** From 1. `import cases` does not count blank rows. */
  row: number;
  /** As the file or the options spell it. Empty if neither names one. */
  environment: string;
  /** The case as one compact line, with its defaults left out. */
  json: string;
}

export interface IncomingCases {
  /** Holds the problems of the rows that are not among `cases`. */
  source: Source;
  cases: IncomingCase[];
  notes: string[];
}

/** What importing one row would do. */
export type Change =
  | { kind: "add" | "same" | "resolved" }
  | { kind: "replace"; old: ExistingCase; json: string }
  | { kind: "conflict"; message: string };

export interface Comparison {
  existing: Existing;
  /** The cases that a signed resolution changed or dropped. */
  resolved: ReadonlySet<string>;
  replace: boolean;
}

export type ComparedCase = IncomingCase & { change: Change };

export const REPLACE_HINT = "Use --replace to overwrite cases that are already there.";
const DEFAULT_ENVIRONMENT = "default";

export async function readComparison(
  workspace: Workspace,
  { dataset, replace = false }: { dataset: string; replace?: boolean },
): Promise<Comparison> {
  const existing = await readExisting(workspace, dataset);
  return { existing, resolved: await resolvedCases(workspace, dataset), replace };
}

/** Gives each case its environment's folder, and tells what importing it would do. */
export function compareCases<Incoming extends IncomingCase>(
  incoming: readonly Incoming[],
  comparison: Comparison,
): { cases: (Incoming & ComparedCase)[]; notes: string[] } {
  const { existing } = comparison;
  const names = new EnvironmentNames(existing.environments);
  const cases = incoming.map((one) => {
    const named = one.environment && names.nameFor(one.environment);
    const change = compareCase({ ...one, environment: named }, comparison);
    const current = existing.cases.get(one.id)?.environment;
    const environment = current ?? (named || names.nameFor(DEFAULT_ENVIRONMENT));
    return { ...one, change, environment };
  });
  return { cases, notes: names.notes };
}

/** Throws if any of the file's rows has a problem, or conflicts with a case that is there. */
export function requireNoConflicts(
  source: Source,
  cases: readonly ComparedCase[],
  hint: string,
): void {
  for (const { line, change } of cases) {
    if (change.kind === "conflict") source.reject(line, change.message);
  }
  source.requireNoProblems(linesOf(cases, "conflict").length > 0 ? hint : undefined);
}

export function linesOf(cases: readonly ComparedCase[], kind: Change["kind"]): number[] {
  return cases.filter(({ change }) => change.kind === kind).map(({ line }) => line);
}

export function countChanges(
  cases: readonly ComparedCase[],
  blankRows = 0,
): Pick<CasesImported, "imported" | "replaced" | "skipped" | "environments"> {
  const replaced = linesOf(cases, "replace").length;
  const imported = linesOf(cases, "add").length + replaced;
  const environments = unique(cases.map(({ environment }) => environment));
  return { imported, replaced, skipped: cases.length - imported + blankRows, environments };
}

function compareCase(incoming: IncomingCase, comparison: Comparison): Change {
  const { existing, resolved, replace } = comparison;
  const old = existing.cases.get(incoming.id);
  if (!old) return { kind: resolved.has(incoming.id) ? "resolved" : "add" };

  const place = `${datasetPath(existing.snapshot.dataset, old.path)}:${old.line}`;
  const conflict = (cause: string): Change => ({
    kind: "conflict",
    message: `case ${quote(incoming.id)} is already at ${place}, ${cause}`,
  });
  if (incoming.environment !== "" && incoming.environment !== old.environment) {
    return conflict("in another environment; ids are unique in a dataset");
  }

  // What only a person can have added stays, and is no difference.
  const { type, defectClasses, notes } = old.content;
  const imported = JSON.parse(incoming.json) as Partial<Case>;
  const merged = { id: incoming.id, type, defectClasses, notes, ...imported };
  const content = Case.parse(merged);
  if (caseHash(content) === caseHash(old.content)) return { kind: "same" };

  const hasSameTask = content.task.input === old.content.task.input;
  if (resolved.has(incoming.id) && hasSameTask) return { kind: "resolved" };
  if (resolved.has(incoming.id)) return conflict("with another task and a signed resolution");
  if (!replace) return conflict(hasSameTask ? "with another truth or type" : "with another task");
  if (!/\.(jsonl|ndjson)$/i.test(old.path)) return conflict("written by hand; edit it there");
  return { kind: "replace", old, json: JSON.stringify(merged) };
}

/** Gives each value of an environment column its folder. Letter case never makes a second one. */
class EnvironmentNames {
  readonly notes: string[] = [];
  readonly #spellings: Map<string, string>;
  readonly #names = new Map<string, string>();

  constructor(existing: readonly string[]) {
    this.#spellings = new Map(existing.map((name) => [name.toLowerCase(), name]));
  }

  nameFor(value: string): string {
    const known = this.#names.get(value);
    if (known !== undefined) return known;
    const safe = safeName(value);
    const name = this.#spellings.get(safe.toLowerCase()) ?? safe;
    this.#spellings.set(name.toLowerCase(), name);
    this.#names.set(value, name);
    if (name !== value) this.notes.push(`The environment ${quote(value)} is named ${name}.`);
    return name;
  }
}
