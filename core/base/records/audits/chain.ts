// An environment's audit records: whole ones, and changes that each name the record before them.
import { createHash } from "node:crypto";
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Hash } from "../../../../schemas/primitives.ts";
import { GroundsealError } from "../../errors.ts";
import { groupBy } from "../../system/collections.ts";
import { listFolder } from "../../system/files.ts";
import { sha256, shortHash } from "../../system/hash.ts";
import { recordsPath } from "../../workspace/layout.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const NAME = /^(\d+)-([0-9a-f]{12})-([0-9a-f]{12})\.json$/;
/** How a record of changes begins, so that a chain is checked without parsing it. */
const BASE = /^\{\s*"format": ?2,\s*"base": ?"([0-9a-f]{64})"/;
const BASE_WITHIN_BYTES = 128;
const CHUNK_BYTES = 256 * 1024;

const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);

export interface AuditFile {
  path: string;
  sequence: number;
  /** The starts of the environment's hash and of the record's own. */
  environmentHash: string;
  id: string;
}

/** A record whose bytes match its name. */
export interface Link {
  path: string;
  id: Hash;
  size: number;
  /** A large file is not held, but read and hashed again. */
  readBytes: () => Buffer;
  /** Absent from a whole record. */
  base: Hash | undefined;
}

export interface Chain {
  /** Oldest first: a whole record, and the changes to it. */
  links: Link[];
  /** If so, `links` begins with the record that builds on this missing or altered one. */
  lost: Hash | undefined;
}

/** Each file is read and hashed when it is first asked for. */
export interface AuditFolder {
  path: string;
  /** Newest first. The names carry enough to pick a record without reading the rest. */
  files: AuditFile[];
  /** Nothing for a record that was edited, and no longer matches its name. */
  read: (file: AuditFile) => Link | undefined;
  find: (id: Hash) => Link | undefined;
  chainTo: (newest: Link) => Chain;
}

export async function openAuditFolder(
  { root }: Workspace,
  dataset: string,
  environment: string,
): Promise<AuditFolder> {
  const folder = recordsPath(dataset, "audits", environment);
  const files = (await listFolder(join(root, folder)))
    .flatMap(({ name }) => {
      const [, sequence, environmentHash, id] = NAME.exec(name) ?? [];
      return environmentHash && id
        ? [{ path: `${folder}/${name}`, sequence: Number(sequence), environmentHash, id }]
        : [];
    })
    .sort((left, right) => right.sequence - left.sequence || (right.id > left.id ? 1 : -1));
  const filesById = groupBy(files, ({ id }) => id);
  const links = new Map<AuditFile, Link | undefined>();

  function read(file: AuditFile): Link | undefined {
    if (links.has(file)) return links.get(file);
    const link = readLink(root, file.path);
    links.set(file, link.id.startsWith(file.id) ? link : undefined);
    return links.get(file);
  }

  const find = (id: Hash): Link | undefined =>
    filesById
      .get(shortHash(id))
      ?.map(read)
      .find((link) => link?.id === id);

  function chainTo(newest: Link): Chain {
    const chain: Link[] = [];
    for (let link: Link | undefined = newest; link; link = link.base ? find(link.base) : undefined)
      chain.push(link);
    return { links: chain.reverse(), lost: chain[0]?.base };
  }

  return { path: folder, files, read, find, chainTo };
}

/** It blocks: each link names the next, and to wait for thousands in turn is far slower. */
function readLink(root: string, path: string): Link {
  const hasher = createHash("sha256");
  const descriptor = openSync(join(root, path), "r");
  let first: Buffer | undefined;
  let size = 0;
  try {
    for (let length; (length = readSync(descriptor, chunk)) > 0; size += length) {
      hasher.update(chunk.subarray(0, length));
      first ??= Buffer.from(chunk.subarray(0, length));
    }
  } finally {
    closeSync(descriptor);
  }
  const id = hasher.digest("hex");

  function readBytes(): Buffer {
    if (first?.length === size) return first;
    const bytes = readFileSync(join(root, path));
    if (sha256(bytes) === id) return bytes;
    throw new GroundsealError(
      "changed",
      `${path} changed while it was read.`,
      "Repeat the command.",
    );
  }
  const base = BASE.exec(first?.toString("utf8", 0, BASE_WITHIN_BYTES) ?? "")?.[1];
  return { path, id, size, readBytes, base };
}

export function nextName({ files }: AuditFolder, environmentHash: Hash, id: Hash): string {
  const sequence = String((files[0]?.sequence ?? 0) + 1).padStart(4, "0");
  return `${sequence}-${shortHash(environmentHash)}-${shortHash(id)}.json`;
}
