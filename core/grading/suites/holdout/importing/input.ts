import { readdir, stat } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import type { Problem } from "../../../../../schemas/error.ts";
import { errorWithProblems, GroundsealError } from "../../../../base/errors.ts";
import { readRows, type ReadOptions } from "../../../../base/reading.ts";
import { compareBytewise, unlessMissing } from "../../../../base/system.ts";
import { plural } from "../../../../base/values.ts";

const MAX_PROBLEMS = 20;

export interface ImportHoldoutOptions extends ReadOptions {
  dataset: string;
  /** A folder of rules. */
  feed: string;
  /** Files or folders. `CLASS=PATH` labels all that it holds. */
  corpus: string[];
  labels?: string;
  /** The hits of feed rules that cannot be run here. */
  hits?: string;
  /** The classes that count as true positives, as false positives, and as neither. */
  tp?: string[];
  fp?: string[];
  neither?: string[];
  unlabelled?: "benign" | "unknown";
  table?: string;
  id?: string;
  /** Columns that no agent may see. */
  drop?: string[];
  /** The rules to make cases of. By default, all. */
  holdOut?: string[];
  language?: string;
  sigma?: string;
  clock?: string;
  /** For each case. */
  mutations?: number;
  replace?: boolean;
  onProgress?: (message: string) => void;
}

export function badInput(problems: Problem[], hint = "Correct it and try again."): GroundsealError {
  const summary = `Nothing was imported: ${plural(problems.length, "problem")}.`;
  return errorWithProblems("invalid-input", summary, problems.slice(0, MAX_PROBLEMS), hint);
}

/** A file itself, or all the files in and under a folder but those whose names hide them. */
export async function filesAt(path: string): Promise<string[]> {
  const found = await unlessMissing(stat(path));
  if (!found) throw new GroundsealError("not-found", `${path} does not exist.`, "Check the path.");
  if (!found.isDirectory()) return [path];
  const files = (await readdir(path, { recursive: true, withFileTypes: true }))
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => !`${sep}${relative(path, file)}`.includes(`${sep}.`));
  if (files.length === 0) throw badInput([{ path, message: "holds no file" }]);
  return files.sort(compareBytewise);
}

export interface Pair {
  line: number;
  left: string;
  right: string;
}

/** Two columns of a file of rows, each under the first of its names that a row has. */
export async function* readPairs(
  path: string,
  sides: [left: string[], right: string[]],
  reading: ReadOptions,
): AsyncGenerator<Pair> {
  for await (const entry of readRows(path, { ...reading, columns: sides.flat() })) {
    const { line } = entry;
    if (entry.kind === "problem") throw badInput([{ path, line, message: entry.message }]);
    if (entry.kind !== "row") continue;
    const [left = "", right = ""] = sides.map((names) => {
      const text = names.map((name) => entry.cells.text(name)).find((it) => it !== undefined);
      if (text !== undefined) return text.trim();
      throw badInput([{ path, line, message: `it has no column ${names[0] ?? ""}` }]);
    });
    yield { line, left, right };
  }
}
