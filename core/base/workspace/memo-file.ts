// A header, lines that list each distinct value with the keys that have it, and the hash of all that.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Hash } from "../../../schemas/primitives.ts";
import { systemCodeOf } from "../errors.ts";
import { groupBy, inBatches } from "../system/collections.ts";
import { listFolder, writeAtomically } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { datasetPath } from "./layout.ts";
import { scratchFolder, type Workspace } from "./workspace.ts";

const FORMAT = 1;
const HASH_LINE_BYTES = 65;
const VALUES_A_LINE = 500;

export interface MemoName {
  dataset: string;
  environment: string;
  /** One purpose must always name one computation. */
  purpose: string;
}

function cacheFolder({ stateFolder }: Workspace): string {
  return join(stateFolder, "cache");
}

function fileOf(workspace: Workspace, { dataset, environment, purpose }: MemoName): string {
  return join(cacheFolder(workspace), dataset, environment, `${purpose}.jsonl`);
}

function headerOf(basis: Hash): string {
  return `${JSON.stringify({ format: FORMAT, basis })}\n`;
}

/** Empty if the file is missing, damaged, or of another format or basis. */
export async function readMemoFile<Value>(
  workspace: Workspace,
  name: MemoName,
  basis: Hash,
): Promise<Map<string, Value>> {
  const entries = new Map<string, Value>();
  const bytes = await readFile(fileOf(workspace, name)).catch(passOverSystemError);
  const header = headerOf(basis);
  if (bytes?.toString("utf8", 0, header.length) !== header) return entries;
  const body = bytes.subarray(0, -HASH_LINE_BYTES);
  if (bytes.toString("utf8", body.length) !== `${sha256(body)}\n`) return entries;

  for (let start = header.length; start < body.length;) {
    const end = body.indexOf("\n", start) + 1;
    const line = JSON.parse(body.toString("utf8", start, end)) as [Value, string[]][];
    for (const [value, keys] of line) for (const key of keys) entries.set(key, value);
    start = end;
  }
  return entries;
}

/** Replaces the file, and removes those of datasets and environments that are gone. */
export async function writeMemoFile(
  workspace: Workspace,
  name: MemoName,
  basis: Hash,
  entries: ReadonlyMap<string, unknown>,
): Promise<void> {
  function* content(): Generator<Buffer> {
    const hasher = createHash("sha256");
    const hashed = (text: string): Buffer => {
      const bytes = Buffer.from(text);
      hasher.update(bytes);
      return bytes;
    };
    yield hashed(headerOf(basis));
    const values = [...groupBy(entries.keys(), (key) => entries.get(key))];
    for (const line of inBatches(values, VALUES_A_LINE)) yield hashed(`${JSON.stringify(line)}\n`);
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
