import { readFile, stat } from "node:fs/promises";
import type { Problem } from "../../../schemas/error.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { GroundsealError } from "../../base/errors.ts";
import { sha256 } from "../../base/data.ts";
import { datasetPath } from "../../base/workspace.ts";
import { compareFiles, type FileHashes } from "./manifest.ts";
import type { Scan } from "./scan.ts";

const MAX_DIAGNOSED_BYTES = 128 * 1024 * 1024;

const HINTS: Record<string, string> = {
  "line-endings":
    "A checkout changed the line endings. Keep `datasets/** -text` in .gitattributes, as `groundseal init` writes it, and check the files out again.",
  "lfs-pointer": "Git LFS has not fetched these files. Run `git lfs pull`.",
};

/** How the files differ from the pinned ones, with the cause where it can be told. */
export async function differences(pinned: FileHashes, scan: Scan): Promise<Problem[]> {
  const problems = [...scan.problems];
  for (const { change, path } of compareFiles(pinned, scan.files)) {
    if (scan.problems.some((problem) => problem.path === path)) continue;
    const cause = await causeOf(scan.locations.get(path), pinned.get(path));
    problems.push({ path, ...(cause ?? { code: change, message: `was ${change}` }) });
  }
  return problems;
}

async function causeOf(
  file: string | undefined,
  pinned: Hash | undefined,
): Promise<Omit<Problem, "path"> | undefined> {
  if (!file || !pinned || (await stat(file)).size > MAX_DIAGNOSED_BYTES) return undefined;
  const text = await readFile(file, "latin1");
  if (text.startsWith("version https://git-lfs") && text.includes(pinned)) {
    return { code: "lfs-pointer", message: "is a Git LFS pointer" };
  }
  const respelled = [text.replaceAll("\r\n", "\n"), text.replace(/\r?\n/g, "\r\n")];
  const matches = respelled.some(
    (candidate) => sha256(Buffer.from(candidate, "latin1")) === pinned,
  );
  return matches
    ? { code: "line-endings", message: "differs only in its line endings" }
    : undefined;
}

export function changedError(
  dataset: string,
  version: number,
  problems: Problem[],
): GroundsealError {
  const width = problems.reduce((widest, { code = "" }) => Math.max(widest, code.length), 0);
  const rows = problems.map(({ code = "", path }) => `  ${code.padEnd(width)}  ${path}`);
  const lacksEvidence = problems.some(
    ({ code, path }) => code === "removed" && /^[^/]+\/(evidence|hidden)\//.test(path),
  );
  const usual = `Restore it with \`git restore\`, or certify a new version with \`groundseal start ${dataset}\`.`;
  const hint =
    problems.map(({ code = "" }) => HINTS[code]).find(Boolean) ??
    (lacksEvidence ? `${usual} External evidence is not in git: copy it into place.` : usual);
  return new GroundsealError(
    "changed",
    [`${dataset} differs from pinned version ${version}.`, ...rows].join("\n"),
    hint,
    problems.map((problem) => ({ ...problem, path: datasetPath(dataset, problem.path) })),
  );
}
