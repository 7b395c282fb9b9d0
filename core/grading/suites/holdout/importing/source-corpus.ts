import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { basename, relative, sep } from "node:path";
import { QueryLimits } from "../../../../../schemas/environment.ts";
import { Instant, type Hash } from "../../../../../schemas/primitives.ts";
import type { Event } from "../../../detections/event-id.ts";
import { hasIdAmong, idText, quoteName } from "../../../../environments/languages.ts";
import {
  usualTimeFields,
  type Engine,
  type EvidenceView,
} from "../../../../environments/evidence.ts";
import { GroundsealError } from "../../../../base/errors.ts";
import { snapshotOf } from "../../../../dataset/integrity.ts";
import { mapConcurrently, withCommas } from "../../../../base/values.ts";
import { contentKey, jsonText } from "../../../../base/data.ts";
import { datasetPath } from "../../../../base/workspace.ts";
import { MAX_EVENTS } from "../rule.ts";
import { badInput, filesAt } from "./input.ts";
import { BY_FLAG, BY_SETTING, type ReadOptions } from "../../../../base/reading.ts";
import type { Problem } from "../../../../../schemas/error.ts";

/** Where events tell no time, any will do that stays the same from one import to the next. */
const TIMELESS = "2000-01-01T00:00:00Z";

const TABLE = "source";
const LIMITS = QueryLimits.parse({ seconds: 600, memoryMiB: 2048 });

/** The corpus as its owner keeps it, read by the engine like any evidence. */
export interface SourceCorpus {
  /** Of all its bytes. No agent can know it. */
  hash: Hash;
  /** One for each path that was given. */
  parts: { path: string; className: string | undefined; ids: string[] }[];
  clock(): Promise<string>;
  /** In no order. An event that the corpus holds twice comes twice. */
  events(ids: readonly string[]): Promise<Event[]>;
}

export async function openSourceCorpus(
  engine: Engine,
  {
    dataset,
    corpus,
    id,
    encoding,
    onNote,
  }: ReadOptions & { dataset: string; corpus: readonly string[]; id: string },
): Promise<SourceCorpus> {
  const locations = new Map<string, string>();
  const groups = [];
  for (const [index, argument] of corpus.entries()) {
    const { path, className } = splitClass(argument);
    const files = (await filesAt(path)).map((file) => {
      const name = (relative(path, file) || basename(file)).replaceAll(sep, "/");
      const inside = `${TABLE}/evidence/${index}/${name}`;
      locations.set(inside, file);
      return inside;
    });
    groups.push({ path, className, files });
  }
  const read = (inside: string): AsyncIterable<Uint8Array> =>
    createReadStream(locations.get(inside) ?? inside);
  const hashes = await mapConcurrently(
    [...locations.keys()],
    16,
    async (inside) => [inside, await hashOf(read(inside))] as const,
  );
  const snapshot = snapshotOf(dataset, new Map(hashes), read);
  const aboutOriginal = (problem: Problem): Problem => {
    const inside = problem.path.slice(datasetPath(dataset).length + 1);
    // The engine takes the corpus for an environment, but this one has no environment.yaml yet.
    const message = problem.message.replace(BY_SETTING, BY_FLAG);
    return { ...problem, message, path: locations.get(inside) ?? corpus.join(", ") };
  };
  const open = (files: string[][]): Promise<EvidenceView> =>
    engine
      .open(snapshot, {
        environment: TABLE,
        engine: "duckdb",
        tables: [{ name: TABLE, kind: "table", time: false, encoding, files }],
        views: {},
        macros: {},
        queryLimits: LIMITS,
      })
      .catch((error: unknown) => {
        const isPlaced = error instanceof GroundsealError && error.problems.length > 0;
        throw isPlaced ? badInput(error.problems.map(aboutOriginal)) : error;
      });

  const parts = [];
  for (const { path, className, files } of groups) {
    parts.push({ path, className, ids: await idsIn(await open([files]), id, path) });
  }
  const whole = await open(groups.map(({ files }) => files));
  for (const note of whole.notes ?? []) onNote?.(aboutOriginal(note));
  return {
    hash: contentKey("evidence", hashes.map(([, hash]) => hash).sort()),
    parts,
    clock: () => corpusClock(whole),
    events: (ids) => eventsAmong(whole, id, ids),
  };
}

function splitClass(argument: string): { path: string; className: string | undefined } {
  const [, className, path] = /^([^=/\\]+)=(.+)$/.exec(argument) ?? [];
  if (path === undefined || existsSync(argument)) return { path: argument, className: undefined };
  return { path, className };
}

async function hashOf(chunks: AsyncIterable<Uint8Array>): Promise<Hash> {
  const hasher = createHash("sha256");
  for await (const chunk of chunks) hasher.update(chunk);
  return hasher.digest("hex");
}

async function idsIn(view: EvidenceView, id: string, path: string): Promise<string[]> {
  const refuse = (message: string): Error =>
    badInput([{ path, message }], "Name the column that tells events apart with --id.");
  const columns = (await view.describe()).tables[0]?.columns.map(({ name }) => name) ?? [];
  if (!columns.includes(id)) throw refuse(`has no column ${id}, only ${columns.join(", ")}`);
  const select = `SELECT DISTINCT ${idText([id])} AS id FROM ${quoteName(TABLE)}`;
  const outcome = await view.query(select, { maxRows: MAX_EVENTS });
  if (!outcome.ok) throw refuse(outcome.message);
  const ids = outcome.result.rows.map((row) => jsonText(row.id ?? ""));
  if (outcome.result.truncated) throw tooMany();
  if (ids.includes("")) throw refuse(`has an event with no ${id}`);
  return ids;
}

export function tooMany(): GroundsealError {
  const message = `The corpus has over ${withCommas(MAX_EVENTS)} events.`;
  return new GroundsealError("too-large", message, "Import a sample of it.");
}

/** Events that are too large for one result come in halves. */
async function eventsAmong(
  view: EvidenceView,
  id: string,
  ids: readonly string[],
): Promise<Event[]> {
  const select = `SELECT * FROM ${quoteName(TABLE)} WHERE ${hasIdAmong([id], ids)}`;
  const outcome = await view.query(select, { maxRows: MAX_EVENTS });
  if (outcome.ok) return outcome.result.rows;
  if (ids.length === 1) throw badInput([{ path: `event ${ids.join()}`, message: outcome.message }]);
  const half = Math.ceil(ids.length / 2);
  const first = await eventsAmong(view, id, ids.slice(0, half));
  return first.concat(await eventsAmong(view, id, ids.slice(half)));
}

/** The second after the corpus's last event, so that a rule with now() always hits the same. */
async function corpusClock(view: EvidenceView): Promise<string> {
  const columns = (await view.describe()).tables[0]?.columns ?? [];
  const times = columns.filter(({ type }) => /^(?:TIMESTAMP|DATE)/.test(type));
  // The sender of a mail writes its `date`, and may forge it. The last server writes `received`.
  const names = times.map(({ name }) => name);
  for (const name of [...names.filter((one) => one === "received"), ...usualTimeFields(names)]) {
    const next = `max(${quoteName(name)})::TIMESTAMPTZ + INTERVAL 1 SECOND`;
    const select = `SELECT strftime(${next}, '%Y-%m-%dT%H:%M:%SZ') AS clock FROM ${quoteName(TABLE)}`;
    const outcome = await view.query(select);
    const clock = Instant.safeParse(outcome.ok && outcome.result.rows[0]?.clock).data;
    if (clock !== undefined) return clock;
  }
  return TIMELESS;
}
