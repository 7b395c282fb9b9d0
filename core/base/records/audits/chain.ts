// An environment's audit records: whole ones, and changes that each name the record before them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Hash } from "../../../../schemas/primitives.ts";
import { groupBy } from "../../system/collections.ts";
import { listFolder } from "../../system/files.ts";
import { sha256, shortHash } from "../../system/hash.ts";
import { recordsPath } from "../../workspace/layout.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const NAME = /^(\d+)-([0-9a-f]{12})-([0-9a-f]{12})\.json$/;
/** How a record of changes begins, so that a chain is checked without parsing it. */
const BASE = /^\{\s*"format": ?2,\s*"base": ?"([0-9a-f]{64})"/;
const BASE_WITHIN_BYTES = 128;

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
  bytes: Buffer;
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
    // Each link names the next, and waiting for thousands in turn takes ten times as long.
    const bytes = readFileSync(join(root, file.path));
    const id = sha256(bytes);
    const base = BASE.exec(bytes.toString("utf8", 0, BASE_WITHIN_BYTES))?.[1];
    links.set(file, id.startsWith(file.id) ? { path: file.path, id, bytes, base } : undefined);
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

export function nextName({ files }: AuditFolder, environmentHash: Hash, id: Hash): string {
  const sequence = String((files[0]?.sequence ?? 0) + 1).padStart(4, "0");
  return `${sequence}-${shortHash(environmentHash)}-${shortHash(id)}.json`;
}
