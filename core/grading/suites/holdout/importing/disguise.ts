import type { Event } from "../../../detections/event-id.ts";
import { GroundsealError } from "../../../../base/errors.ts";
import { groupBy, inBatches, quote, unique } from "../../../../base/values.ts";
import { jsonText, sha256 } from "../../../../base/data.ts";
import { CORPUS_FOLDER } from "../files.ts";
import { MAX_EVENTS } from "../rule.ts";
import { badInput } from "./input.ts";
import type { Classes } from "./read-classes.ts";
import { tooMany, type SourceCorpus } from "./source-corpus.ts";

const EVENTS_IN_A_FILE = 2000;
/** The share of each class that a column must name to be taken for the label. */
const TELLING = 0.9;

/** Says nothing of the event, and is never taken for a number. */
export function opaqueId(...seed: string[]): string {
  return `e${sha256(JSON.stringify(seed)).slice(0, 15)}`;
}

/** The new id of each old one, in the order of the new. */
export function newIds({ hash, parts }: SourceCorpus): Map<string, string> {
  const old = unique(parts.flatMap(({ ids }) => ids));
  if (old.length > MAX_EVENTS) throw tooMany();
  const pairs = old.map((id) => [id, opaqueId(hash, id)] as const);
  return new Map(pairs.sort(([, left], [, right]) => (left < right ? -1 : 1)));
}

interface Disguise {
  id: string;
  ids: ReadonlyMap<string, string>;
  classes: Classes;
  drop: readonly string[];
  notes: string[];
}

/** The corpus as agents see it: no file name, id, order or column tells an event's class. */
export async function* disguisedFiles(
  source: SourceCorpus,
  disguise: Disguise,
): AsyncGenerator<[path: string, text: string]> {
  const { id, ids } = disguise;
  let dropped: string[] | undefined;
  let number = 0;
  for (const batch of inBatches([...ids.keys()], EVENTS_IN_A_FILE)) {
    const events = await source.events(batch);
    // The first batch is a random sample, since the new ids are hashes.
    const hidden = (dropped ??= columnsToDrop(events, disguise));
    const copies = groupBy(events, (event) => jsonText(event[id] ?? ""));
    const lines = batch.map((old) => {
      const texts = (copies.get(old) ?? []).map((event) => {
        const kept = Object.entries(event).filter(([column]) => !hidden.includes(column));
        return JSON.stringify({ ...Object.fromEntries(kept), [id]: ids.get(old) });
      });
      if (unique(texts).length === 1) return `${texts[0] ?? ""}\n`;
      const problem = {
        path: "the corpus",
        message: `different events have the ${id} ${quote(old)}`,
      };
      throw badInput([problem], "Name the column that tells events apart with --id.");
    });
    yield [`${CORPUS_FOLDER}/${String(++number).padStart(4, "0")}.ndjson`, lines.join("")];
  }
}

function columnsToDrop(sample: readonly Event[], { id, classes, drop, notes }: Disguise): string[] {
  const columns = Object.keys(sample[0] ?? {}).filter((column) => column !== id);
  const absent = drop.find((column) => !columns.includes(column));
  if (absent !== undefined) {
    const hint = `Choose among ${columns.join(", ")}.`;
    throw new GroundsealError("usage", `There is no column ${quote(absent)} to drop.`, hint);
  }
  const byClass = groupBy(sample, (event) => classes.byId.get(jsonText(event[id] ?? "")));
  byClass.delete(undefined);
  const namesClass = (column: string): boolean =>
    [...byClass].every(([name = "", events]) => {
      const naming = events.filter((event) => {
        const value = jsonText(event[column] ?? "").toLowerCase();
        return value === name || (name.length > 2 && value.length < 300 && value.includes(name));
      });
      return naming.length >= TELLING * events.length;
    });
  const telling = columns.filter((it) => !drop.includes(it) && byClass.size > 0 && namesClass(it));
  notes.push(...telling.map((column) => `The column ${column} names the class, and was dropped.`));
  return [...drop, ...telling];
}
