// Criteria that the evidence itself contradicts. No run is needed to see that.
import type { Audit } from "../../../schemas/audit.ts";
import type { Absence } from "../../../schemas/criteria/fact.ts";
import type { Criterion, CriterionOf } from "../../../schemas/criterion.ts";
import type { EnvironmentFile } from "../../../schemas/environment.ts";
import { jsonText } from "../../base/data.ts";
import { GroundsealError } from "../../base/errors.ts";
import { truncate, unique } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import {
  conditionsOf,
  isRemote,
  type Dataset,
  type Environment,
  type PlacedCase,
} from "../../dataset/cases.ts";
import { externalMatcher } from "../../dataset/integrity.ts";
import {
  dialectOf,
  isReplayable,
  withEvidence,
  type Evidence,
  type ReplayableView,
} from "../../environments/evidence.ts";
import {
  alternativesOf,
  fieldOf,
  listed,
  missingEvent,
  presentEvent,
} from "../../grading/checks.ts";
import type { Suspicion } from "./suspicion.ts";

/** Each id that is not found at once costs a search of all the evidence. */
const MOST_UNKNOWN_IDS = 10;

interface Inspected {
  view: ReplayableView;
  definition: EnvironmentFile;
  /** An audit is committed, so it may then quote the criterion but not the evidence. */
  isExternal: boolean;
}

export function speaksOfEvidence({ check }: Criterion): boolean {
  return check === "fact" || check === "citations";
}

/** By id, the cases with such a criterion. Evidence in a service is not searched. */
export function falseTruths(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
): Promise<Map<string, Suspicion>> {
  return withEvidence(workspace, async (evidence) => {
    const found = new Map<string, Suspicion>();
    for (const placed of isRemote(environment) ? [] : environment.cases) {
      const criteria = placed.content.truth.criteria.filter(speaksOfEvidence);
      const inspected =
        criteria.length > 0 && (await inspect(evidence, dataset, environment, placed));
      if (!inspected) continue;
      const sentences: string[] = [];
      for (const criterion of criteria) {
        const faults = await faultsOf(criterion, inspected);
        sentences.push(...faults.map((fault) => `${criterion.id}: ${fault}`));
      }
      const reason = sentences.join(" ");
      if (reason !== "")
        found.set(placed.caseId, { kind: "false-truth", score: 1, reason, raised: true });
    }
    return found;
  });
}

export function falseTruthsIn({ findings }: Audit): Map<string, Suspicion> {
  return new Map(
    findings
      .filter(({ kind }) => kind === "false-truth")
      .map(({ case: id, kind, score, reason, raised }) => [id, { kind, score, reason, raised }]),
  );
}

async function inspect(
  evidence: Evidence,
  dataset: Dataset,
  environment: Environment,
  { content: { task } }: PlacedCase,
): Promise<Inspected | undefined> {
  const view = await evidence.viewOf(dataset, environment, task).catch((error: unknown) => {
    // Evidence that does not load is a problem of the environment, which validation reports.
    if (error instanceof GroundsealError && error.code === "invalid-input") return undefined;
    throw error;
  });
  if (!isReplayable(view)) return undefined;
  const files = conditionsOf(environment, task).tables.flatMap((table) => table.files.flat());
  const isExternal = files.some(externalMatcher([environment]));
  return { view, definition: environment.definition, isExternal };
}

async function faultsOf(criterion: Criterion, inspected: Inspected): Promise<string[]> {
  if (criterion.check === "citations") return unknownEvents(criterion, inspected);
  if (criterion.check !== "fact") return [];
  const { absent } = criterion;
  return [
    ...(await unfoundValues(criterion, inspected)),
    ...(absent ? await presence(absent, inspected) : []),
  ];
}

async function unfoundValues(
  { values, together }: CriterionOf<"fact">,
  { view }: Inspected,
): Promise<string[]> {
  const located = [];
  for (const value of values)
    located.push({ value, columns: await view.occurrences(alternativesOf(value)) });
  const nowhere = located.filter(({ columns }) => columns.length === 0).map(({ value }) => value);
  if (nowhere.length > 0) return [`No event that the task can see holds ${listed(nowhere)}.`];
  if (!together || values.length < 2) return [];

  const holding = values.map((value) => ({ values: alternativesOf(value) }));
  for (const table of unique(located.flatMap(({ columns }) => columns.map((it) => it.table))))
    if ((await view.events({ table, holding, most: 1 })).length > 0) return [];
  const places = located.map(({ value, columns }) => {
    const names = columns.map(({ table, column }) => `${table}.${column}`);
    return `${listed([value])} is in ${truncate(names.join(" and "), 120)}`;
  });
  return [`${places.join(", and ")}, but no one event holds them together.`];
}

async function presence(
  absent: Absence,
  { view, definition, isExternal }: Inspected,
): Promise<string[]> {
  const missing = await missingEvent(view, definition, absent);
  if (typeof missing === "string") return [missing];
  const present = await presentEvent(view, missing, missing.traits);
  if (!present) return [];
  const { relation, event, cells } = present;
  const held = cells.map((cell, at) => {
    const values = isExternal ? (missing.traits[at]?.values ?? []) : cell.text;
    return `${listed([values])} in ${fieldOf(cell)}`;
  });
  const mark = relation.idColumn ?? relation.timeColumn;
  const which =
    isExternal || mark === undefined
      ? "An event"
      : `The event with ${mark} ${JSON.stringify(event[mark])}`;
  return [
    `${which} in ${relation.name} is what is said to be absent: it has ${held.join(" and ")}.`,
  ];
}

/** In a table with no `id`, any value may serve to name an event. */
async function unknownEvents(
  { required, relevant }: CriterionOf<"citations">,
  inspected: Inspected,
): Promise<string[]> {
  const { view, definition } = inspected;
  const ids = unique([...required.flat(), ...relevant]);
  const known = await idsAmong(ids, inspected);
  const unknown: string[] = [];
  for (const id of ids.filter((one) => !known.has(one))) {
    const isAnEvent = (await view.occurrences([id])).some(({ table, column }) =>
      [definition.tables[table]?.id ?? column].flat().includes(column),
    );
    if (!isAnEvent && unknown.push(id) === MOST_UNKNOWN_IDS) break;
  }
  return unknown.length > 0
    ? [`No event that the task can see has the id ${listed(unknown)}.`]
    : [];
}

/** An id of several fields is cited by the last, or by all of them with a mark between. */
async function idsAmong(ids: string[], { view, definition }: Inspected): Promise<Set<string>> {
  const dialect = dialectOf(definition);
  const known = new Set<string>();
  for (const [table, { id }] of Object.entries(definition.tables)) {
    if (id === undefined || ids.length === 0) continue;
    const all = [id].flat();
    for (const mark of all.length > 1 ? ["", ":", "|", "/"] : [""]) {
      const fields = mark === "" ? all.slice(-1) : all;
      const query = dialect.texts(table, fields, dialect.hasIdAmong(fields, ids, mark));
      const outcome = await view.query(query, { maxRows: ids.length });
      for (const row of outcome.ok ? outcome.result.rows : [])
        known.add(fields.map((field) => jsonText(row[field])).join(mark));
    }
  }
  return known;
}
