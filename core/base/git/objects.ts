// simple-git holds a command's whole output in memory, so file contents are streamed from git here.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import type { Hash } from "../../../schemas/primitives.ts";
import { literalPath, type Repository } from "./repository.ts";
import { fieldsOf, git, gitEnvironment, gitFailed } from "./run-git.ts";

export interface TreeEntry {
  /** Relative to the workspace. */
  path: string;
  mode: string;
  object: string;
}

export interface HashedObject {
  hash: Hash;
  /** The content, if it is small enough to be worth keeping. */
  bytes?: Buffer;
}

const MAX_KEPT_OBJECT_BYTES = 1 << 20;
const MAX_KEPT_BYTES = 32 << 20;
/** The limit that Git LFS sets. Objects this small are always kept. */
const MAX_POINTER_BYTES = 1024;

/** Every file at or under these paths of the workspace, as a commit or tree holds it. */
export async function listTree(
  repository: Repository,
  tree: string,
  paths: readonly string[],
): Promise<TreeEntry[]> {
  const wanted = paths.map((path) => literalPath(repository, path));
  const listing = await git(repository.top, ["ls-tree", "-r", "-z", tree, "--", ...wanted]);
  return fieldsOf(listing).map((line) => {
    const tab = line.indexOf("\t");
    const [mode = "", , object = ""] = line.slice(0, tab).split(" ");
    return { mode, object, path: line.slice(tab + 1 + repository.prefix.length) };
  });
}

export function streamObject(repository: Repository, object: string): AsyncIterable<Buffer> {
  return streamGit(repository, ["cat-file", "blob", object]);
}

/** The SHA-256 of each object's content, from one git process and in bounded memory. */
export async function hashObjects(
  repository: Repository,
  objects: readonly string[],
): Promise<Map<string, HashedObject>> {
  const wanted = new Set(objects);
  const input = [...wanted].map((object) => `${object}\n`).join("");
  const chunks = streamGit(repository, ["cat-file", "--batch"], input);
  const reader = byteReader(chunks);
  const hashed = new Map<string, HashedObject>();
  let keptBytes = 0;
  try {
    for (const object of wanted) {
      const header = await reader.line();
      const size = Number(header.split(" ")[2]);
      if (Number.isNaN(size)) throw gitFailed(["cat-file"], header);
      const hasRoom = size <= MAX_KEPT_OBJECT_BYTES && keptBytes + size <= MAX_KEPT_BYTES;
      const kept: Buffer[] | undefined = hasRoom || size <= MAX_POINTER_BYTES ? [] : undefined;
      const hash = createHash("sha256");
      for await (const piece of reader.take(size)) {
        hash.update(piece);
        kept?.push(piece);
      }
      await reader.line();
      if (kept) keptBytes += size;
      hashed.set(object, { hash: hash.digest("hex"), bytes: kept && Buffer.concat(kept) });
    }
    return hashed;
  } finally {
    await chunks.return(undefined);
  }
}

/** The hash of the file that an object stands for, if it is a Git LFS pointer. */
export function lfsTarget({ bytes }: HashedObject): Hash | undefined {
  if (!bytes || bytes.length > MAX_POINTER_BYTES) return undefined;
  return /^version https:\/\/git-lfs\S+\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\n/.exec(
    bytes.toString(),
  )?.[1];
}

async function* streamGit({ top }: Repository, args: string[], input = ""): AsyncGenerator<Buffer> {
  const child = spawn("git", args, { cwd: top, env: gitEnvironment() });
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text));
  child.on("error", (error) => (stderr += error.message));
  // git may fail before it reads; its exit status says why.
  child.stdin.on("error", () => undefined).end(input);
  const status = new Promise((resolve) => child.on("close", resolve));
  try {
    yield* child.stdout as AsyncIterable<Buffer>;
    if ((await status) !== 0) throw gitFailed(args, stderr.trim());
  } finally {
    child.kill();
  }
}

interface ByteReader {
  line(): Promise<string>;
  take(count: number): AsyncIterable<Buffer>;
}

function byteReader(chunks: AsyncIterator<Buffer>): ByteReader {
  let unread: Buffer = Buffer.alloc(0);
  const readMore = async (): Promise<void> => {
    const next = await chunks.next();
    if (next.done) throw gitFailed(["cat-file"], "its output ended early");
    unread = unread.length === 0 ? next.value : Buffer.concat([unread, next.value]);
  };
  const consume = (count: number): Buffer => {
    const piece = unread.subarray(0, count);
    unread = unread.subarray(count);
    return piece;
  };
  return {
    async line() {
      while (!unread.includes("\n")) await readMore();
      return consume(unread.indexOf("\n") + 1)
        .toString()
        .trimEnd();
    },
    async *take(count) {
      for (let left = count; left > 0;) {
        if (unread.length === 0) await readMore();
        const piece = consume(left);
        left -= piece.length;
        yield piece;
      }
    },
  };
}
