import { readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { FileMerge } from "../../../schemas/merging.ts";
import { GroundsealError } from "../../base/errors.ts";
import { decodeText, encodeLike, gitFailed, SIGNERS_FILE, tryGit } from "../../base/workspace.ts";
import { unlessMissing } from "../../base/system.ts";
import { mergeCases, type MergedText } from "./merge-cases.ts";
import { linesOf, mapVersions, mergePieces, type Pieces, type Versions } from "./merge-pieces.ts";

const IN_ENVIRONMENT = /(?:^|\/)datasets\/[^/]+\/[^/]+\/(cases|hidden)\//;
const ROWS = /\.(csv|tsv|jsonl|ndjson)$/i;
/** `git merge-file` exits with its number of conflicts up to this, and with more on an error. */
const MOST_CONFLICTS = 127;

/**
 * Git's merge driver: merges three versions of the file at `path` into `files.ours`. What it cannot
 * read as cases, signers or appended labels is merged by lines, as git would.
 */
export async function mergeFile(path: string, files: Versions<string>): Promise<FileMerge> {
  const bytes = {
    base: await readVersion(files.base),
    ours: await readVersion(files.ours),
    theirs: await readVersion(files.theirs),
  };
  const { base, ours, theirs } = mapVersions(bytes, decodeText);
  const isText = base !== undefined && ours !== undefined && theirs !== undefined;
  const merged = isText ? mergeText(path, { base, ours, theirs }) : undefined;
  if (!merged) return { path, merged: await mergeByLines(files), conflicts: [] };
  await writeFile(files.ours, encodeLike(bytes.ours, merged.text));
  return { path, merged: merged.conflicts.length === 0, conflicts: merged.conflicts };
}

function mergeText(path: string, texts: Versions<string>): MergedText | undefined {
  const folder = IN_ENVIRONMENT.exec(path)?.[1];
  if (folder === "cases") return mergeCases(path, texts);
  if (folder === undefined && path.split("/").at(-1) === SIGNERS_FILE)
    return { text: mergeLineSets(texts), conflicts: [] };
  const text = folder === "hidden" && ROWS.test(path) ? mergeAppended(texts) : undefined;
  return text === undefined ? undefined : { text, conflicts: [] };
}

async function mergeByLines(files: Versions<string>): Promise<boolean> {
  const { base, ours, theirs } = mapVersions(files, (file) => resolve(file));
  const args = ["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", ours, base, theirs];
  const { status, stderr } = await tryGit(process.cwd(), args);
  if (status > MOST_CONFLICTS) throw gitFailed(args, stderr);
  return status === 0;
}

async function readVersion(file: string): Promise<Buffer> {
  const bytes = await unlessMissing(readFile(file));
  if (bytes) return bytes;
  throw new GroundsealError("not-found", `There is no file ${file}.`, "Check the path.");
}

/** For a file whose lines stand alone: what either side added is in, what either removed is out. */
function mergeLineSets(texts: Versions<string>): string {
  return mergePieces(mapVersions(texts, byLine))
    .map(({ ours = "" }) => ours)
    .join("");
}

/** For rows: both sides' new ones. Nothing unless appending is all that they did. */
function mergeAppended(texts: Versions<string>): string | undefined {
  const { base, ours, theirs } = mapVersions(texts, (text) => linesOf(text).join(""));
  if (base === "" || !ours.startsWith(base) || !theirs.startsWith(base)) return undefined;
  return theirs.startsWith(ours) || ours.startsWith(theirs)
    ? ours + theirs.slice(ours.length)
    : ours + theirs.slice(base.length);
}

function byLine(text: string): Pieces {
  const counts = new Map<string, number>();
  return new Map(
    linesOf(text).map((line) => {
      const words = line.trim();
      const occurrence = (counts.get(words) ?? 0) + 1;
      counts.set(words, occurrence);
      return [`${occurrence} ${words}`, line];
    }),
  );
}
