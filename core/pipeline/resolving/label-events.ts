import { environmentNamed, type Dataset, type PlacedCase } from "../../dataset/cases.ts";
import {
  executedCriteria,
  findEventTable,
  hiddenFiles,
  hiddenRows,
  idOf,
  labelsOf,
  readLabels,
  resolvedLabelsFolder,
  type EventId,
  type EventTable,
  type Label,
} from "../../grading/detections.ts";
import { dialectOf } from "../../environments/evidence.ts";
import { GroundsealError } from "../../base/errors.ts";
import { groupBy, unique } from "../../base/values.ts";
import { datasetPath, decodeText, encodeLike } from "../../base/workspace.ts";
import type { AddedLabels } from "../../../schemas/earlier.ts";
import { SEAL_PREFIX, type Sealer } from "../../base/records.ts";
import type { ResolutionRequest, SupportedRequest } from "./request.ts";
import { withFiles, type RewrittenFile } from "./rewritten-files.ts";
import { appendLabels, type NewLabel } from "./label-rows.ts";
import { externalMatcher, withSealed, type Snapshot } from "../../dataset/integrity.ts";
import { sha256, shortHash } from "../../base/data.ts";

const USUAL_LABELS = ["malicious", "benign", "ambiguous"];

/** A label that its table's files do not hold yet. */
export interface Labelling extends NewLabel {
  case: string;
  environment: string;
  table: EventTable;
  replaces?: Label;
  /** The table's attacks, if the label names none of them. */
  otherAttacks?: string[];
}

/** The query that finds an event by the id that `labels` shows. Its result is the label's evidence. */
export function eventQuery(
  dataset: Dataset,
  placed: PlacedCase,
  { criterion, event = "" }: ResolutionRequest,
): string {
  const { name, idFields } = tableOf(dataset, placed, criterion);
  const dialect = dialectOf(environmentNamed(dataset, placed.environment).definition);
  return dialect.rows(name, dialect.hasIdAmong(idFields, [event], ":"));
}

/** Nothing if the event has this label already. */
export async function labellingOf(
  dataset: Dataset,
  placed: PlacedCase,
  request: SupportedRequest,
): Promise<Labelling | undefined> {
  const { value = "", attack } = request;
  const table = tableOf(dataset, placed, request.criterion);
  const label = value.toLowerCase();
  requireKnownLabel(table, label, attack);
  const id = citedEvent(table, request, eventQuery(dataset, placed, request));
  const environment = environmentNamed(dataset, placed.environment);
  const { byId } = await labelsOf(dataset.snapshot, environment, table);
  const old = byId.get(id);
  if (old?.className === label && old.attack === attack) return undefined;
  const attacks = attack ? unique([...byId.values()].flatMap((one) => one.attack ?? [])) : [];
  return {
    ...{ case: placed.caseId, environment: environment.name, table, id, label, attack },
    ...(old && old.meaning !== "unknown" && { replaces: old, revision: (old.revision ?? 0) + 1 }),
    ...(attack && !attacks.includes(attack) && { otherAttacks: attacks }),
  };
}

/**
 * Each table's last label file with the labels added, or else new files, which is also where a label
 * that replaces another goes. Each is known to read back right.
 */
export async function rewriteLabelFiles(
  { name, snapshot, environments }: Dataset,
  labellings: readonly Labelling[],
  sealers: ReadonlyMap<string, Sealer>,
): Promise<{ files: RewrittenFile[]; added: AddedLabels[] }> {
  const written = new Map<string, Buffer>();
  const added: AddedLabels[] = [];
  const files = (): RewrittenFile[] =>
    [...written].map(([path, bytes]) => ({ path: datasetPath(name, path), bytes }));
  const byTable = groupBy(labellings, ({ environment, table }) => `${environment}/${table.name}`);
  for (const labels of byTable.values()) {
    const [first] = labels;
    if (!first) continue;
    const { environment, table } = first;
    const sealer = sealers.get(environment);
    const last = hiddenFiles(snapshot, environment, table.labels.files).at(-1);
    const file = last && (!sealer || externalMatcher(environments)(last)) ? last : undefined;
    const columns = file ? await columnsOf(snapshot, file, table) : [];
    const distinct = [...groupBy(labels, ({ id }) => id).values()].flatMap(([one]) => one ?? []);
    // Case by case, so that each one's labels can be taken out again.
    for (const own of groupBy(distinct, (one) => `${!one.replaces} ${one.case}`).values()) {
      const about = { case: own[0]?.case ?? "", table: table.name, events: own.length };
      if (!file || own[0]?.replaces) {
        const { path, bytes } = newLabelFile(environment, table, own, sealer);
        written.set(path, bytes);
        added.push({ ...about, path });
        continue;
      }
      // Two tables may share a file.
      const original = written.get(file) ?? (await snapshot.read(file));
      const text = decodeText(original);
      if (text === undefined) throw cannotAppend(datasetPath(name, file));
      const longer = appendLabels({ path: file, text, columns }, table, own);
      written.set(file, encodeLike(original, longer));
      const rows = insertedText(text, longer);
      const parts = sealer ? [sealer.text(rows)] : rows.split(SEAL_PREFIX);
      added.push({ ...about, path: file, appended: { text: parts, to: sha256(original) } });
    }

    const after = withSealed(withFiles(snapshot, files()), [...sealers.values()]);
    const { byId } = await readLabels(after, environment, table);
    const isRead = ({ id, label, attack }: NewLabel): boolean =>
      byId.get(id)?.className === label && byId.get(id)?.attack === attack;
    if (!labels.every(isRead)) throw cannotAppend(datasetPath(name, added.at(-1)?.path ?? ""));
  }
  return { files: files(), added };
}

async function columnsOf(
  snapshot: Snapshot,
  file: string,
  { idFields }: EventTable,
): Promise<readonly string[]> {
  let columns: readonly string[] = [];
  for await (const { cells } of hiddenRows(snapshot, file, idFields)) columns = cells.names;
  return columns;
}

/** Without a line break that only ends the line before it. */
function insertedText(text: string, longer: string): string {
  let at = longer.startsWith(text) ? text.length : 0;
  while (at < text.length && text[at] === longer[at]) at++;
  return longer.slice(at, at + longer.length - text.length).replace(/^\r?\n/, "");
}

/** Named by its content, so that two clones' labels merge. */
function newLabelFile(
  environment: string,
  table: EventTable,
  labels: readonly NewLabel[],
  sealer: Sealer | undefined,
): { path: string; bytes: Buffer } {
  const rows = appendLabels({ path: "labels.jsonl", text: "", columns: [] }, table, labels);
  const text = sealer?.file(rows) ?? rows;
  const name = `${resolvedLabelsFolder(table.name)}/${shortHash(sha256(text))}.jsonl`;
  return { path: `${environment}/${name}`, bytes: Buffer.from(text) };
}

function cannotAppend(path: string): GroundsealError {
  return new GroundsealError(
    "invalid-input",
    `The labels cannot be added to ${path}.`,
    "It has to be a Unicode table or list of rows, with columns for the id, the label and any attack.",
  );
}

function tableOf(dataset: Dataset, placed: PlacedCase, named?: string): EventTable {
  const { definition } = environmentNamed(dataset, placed.environment);
  const tables = executedCriteria(placed)
    .filter(({ id }) => id === (named ?? id))
    .flatMap(({ table }) => findEventTable(definition, table) ?? []);
  if (tables[0] && unique(tables.map(({ name }) => name)).length === 1) return tables[0];
  throw new GroundsealError(
    "usage",
    tables.length > 0
      ? `Case ${placed.caseId} runs detections on several tables.`
      : `Case ${placed.caseId} has no detection or exclusion criterion${named ? ` ${named}` : ""}.`,
    tables.length > 0
      ? [{ kind: "give", input: "criterion" }]
      : [
          "Label the event in a case whose runs hit it.",
          `\`groundseal labels ${dataset.name}\` shows them.`,
        ],
  );
}

function requireKnownLabel({ labels }: EventTable, label: string, attack?: string): void {
  const meanings = new Map<string, string>([
    ...USUAL_LABELS.map((usual) => [usual, usual] as const),
    ...Object.entries(labels.classes).map(([name, is]) => [name.toLowerCase(), is] as const),
  ]);
  if (!meanings.has(label)) {
    const message = `${JSON.stringify(label)} is none of ${[...meanings.keys()].join(", ")}.`;
    throw new GroundsealError("usage", message, "Use one of these labels.");
  }
  if (attack === undefined || meanings.get(label) === "malicious") return;
  const message = `An event that is ${label} belongs to no attack.`;
  throw new GroundsealError("usage", message, "Leave the attack out.");
}

function citedEvent(table: EventTable, request: SupportedRequest, query: string): EventId {
  const rows = request.evidence.flatMap((cited) =>
    cited.kind === "query" && cited.query === query ? cited.result.rows : [],
  );
  const [id, another] = unique(rows.flatMap((row) => idOf(row, table.idFields) ?? []));
  if (id !== undefined && another === undefined) return id;
  const found = id === undefined ? "no event" : "several events";
  throw new GroundsealError(
    "not-found",
    `Case ${request.case} sees ${found} with the id ${JSON.stringify(request.event)} in ${table.name}.`,
    "Give the id as `groundseal labels` shows it.",
  );
}
