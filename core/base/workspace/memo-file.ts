// A header, lines that list keys in order with their values, and the hash of all that.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Hash } from "../../../schemas/primitives.ts";
import { systemCodeOf } from "../errors.ts";
import { listFolder, writeAtomically } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { datasetPath } from "./layout.ts";
import { scratchFolder, type Workspace } from "./workspace.ts";

const FORMAT = 1;
const HASH_LINE_BYTES = 65;
const KEYS_A_LINE = 500;

export interface MemoName {
  dataset: string;
  environment: string;
  /** One purpose must always name one computation. */
  purpose: string;
}

export interface MemoEntries<Value> {
  /** None has a comma. Null holds the place of something that is never kept. */
  keys: readonly (string | null)[];
  /** For each key. */
  values: readonly (Value | undefined)[];
}

/**
 * The keys are joined by commas. A value is written once, and after that a number gives the place in
 * the file where it was.
 */
type Line<Value> = [keys: string, values: (Value | number | null)[]];

function cacheFolder({ stateFolder }: Workspace): string {
  return join(stateFolder, "cache");
}

function fileOf(workspace: Workspace, { dataset, environment, purpose }: MemoName): string {
  return join(cacheFolder(workspace), dataset, environment, `${purpose}.jsonl`);
}

function headerOf(basis: Hash): string {
  return `${JSON.stringify({ format: FORMAT, basis })}\n`;
}

/** Empty if the file is missing, damaged, or of another format or basis. It is read fastest where it has the `likely` keys. */
export async function readMemoFile<Value extends object>(
  workspace: Workspace,
  name: MemoName,
  basis: Hash,
  likely: MemoEntries<Value>["keys"],
): Promise<MemoEntries<Value>> {
  const entries = { keys: new Array<string | null>(), values: new Array<Value | undefined>() };
  const bytes = await readFile(fileOf(workspace, name)).catch(passOverSystemError);
  const header = headerOf(basis);
  if (bytes?.toString("utf8", 0, header.length) !== header) return entries;
  const body = bytes.subarray(0, -HASH_LINE_BYTES);
  if (bytes.toString("utf8", body.length) !== `${sha256(body)}\n`) return entries;

  for (let start = header.length; start < body.length;) {
    const end = body.indexOf("\n", start) + 1;
    const [keys, values] = JSON.parse(body.toString("utf8", start, end)) as Line<Value>;
    const same = likely.slice(entries.keys.length, entries.keys.length + values.length);
    const isSame = same.length === values.length && same.join() === keys;
    entries.keys.push(...(isSame ? same : keys.split(",")));
    for (const value of values)
      entries.values.push(typeof value === "number" ? entries.values[value] : (value ?? undefined));
    start = end;
  }
  return entries;
}

/** Replaces the file, and removes those of datasets and environments that are gone. */
export async function writeMemoFile(
  workspace: Workspace,
  name: MemoName,
  basis: Hash,
  { keys, values }: MemoEntries<object>,
): Promise<void> {
  function* content(): Generator<Buffer> {
    const hasher = createHash("sha256");
    const hashed = (text: string): Buffer => {
      const bytes = Buffer.from(text);
      hasher.update(bytes);
      return bytes;
    };
    yield hashed(headerOf(basis));
    const firstPlaces = new Map<object, number>();
    const written = values.map((value, at) => {
      if (value && firstPlaces.has(value)) return firstPlaces.get(value);
      if (value) firstPlaces.set(value, at);
      return value;
    });
    for (let at = 0; at < keys.length; at += KEYS_A_LINE) {
      const end = at + KEYS_A_LINE;
      const line = [keys.slice(at, end).join(), written.slice(at, end)];
      yield hashed(`${JSON.stringify(line)}\n`);
    }
    yield Buffer.from(`${hasher.digest("hex")}\n`);
  }
  // A clone that was only read has no state folder, and gets none that git would see.
  if (!existsSync(workspace.stateFolder)) return;
  await writeAtomically(fileOf(workspace, name), content(), scratchFolder(workspace))
    .then(() => removeOrphans(workspace))
    .catch(passOverSystemError);
}

async function removeOrphans(workspace: Workspace): Promise<void> {
  const folder = cacheFolder(workspace);
  for (const { name: dataset } of await listFolder(folder)) {
    for (const { name } of await listFolder(join(folder, dataset))) {
      if (!existsSync(join(workspace.root, datasetPath(dataset, name))))
        await rm(join(folder, dataset, name), { recursive: true, force: true });
    }
  }
}

/** A cache that cannot be read or written, as on a full disk, only costs time. */
function passOverSystemError(error: unknown): undefined {
  if (systemCodeOf(error) === undefined) throw error;
  return undefined;
}
