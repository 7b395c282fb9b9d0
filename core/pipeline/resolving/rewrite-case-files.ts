import { isDeepStrictEqual } from "node:util";
import { caseFileFormat, parseCaseFile } from "../../dataset/loading/case-files.ts";
import { allCases, type Dataset } from "../../dataset/loading/dataset.ts";
import { GroundsealError } from "../../base/errors.ts";
import { rewritesCase } from "../../base/records/resolutions.ts";
import { groupBy } from "../../base/system/collections.ts";
import { decodeText, encodeLike } from "../../base/workspace/encoding.ts";
import { datasetPath } from "../../base/workspace/layout.ts";
import type { Decision } from "./decide.ts";
import { editCases, type CaseEdit } from "./edit-cases.ts";
import type { RewrittenFile } from "./rewritten-files.ts";

type EditAtLine = CaseEdit & { line: number };

/** The new bytes of every case file that the decisions change. Each is known to read back right. */
export async function rewriteCaseFiles(
  dataset: Dataset,
  decisions: readonly Decision[],
): Promise<RewrittenFile[]> {
  const changes = decisions.filter(({ resolution }) => rewritesCase(resolution));
  const outcomes = new Map(changes.map(({ placed, content }) => [placed, content]));
  const files: RewrittenFile[] = [];
  for (const [inside, cases] of groupBy(allCases(dataset), ({ path }) => path)) {
    if (!cases.some((placed) => outcomes.has(placed))) continue;
    const edits = cases.map((placed) => ({
      line: placed.line,
      before: placed.content,
      after: outcomes.has(placed) ? (outcomes.get(placed) ?? null) : placed.content,
    }));
    const path = datasetPath(dataset.name, inside);
    files.push({ path, bytes: rewriteCases(path, await dataset.snapshot.read(inside), edits) });
  }
  return files;
}

/** Nothing if the file has no case left. */
export function rewriteCases(
  path: string,
  original: Buffer,
  edits: EditAtLine[],
): Buffer | undefined {
  const intended = edits.flatMap(({ after }) => after ?? []);
  if (intended.length === 0) return undefined;
  const text = decodeText(original) ?? "";
  const bytes = encodeLike(
    original,
    caseFileFormat(path) === "yaml" ? editCases(text, edits) : editLines(text, edits),
  );

  const { cases, problems } = parseCaseFile(path, bytes);
  const actual = cases.map(({ content }) => content);
  if (problems.length === 0 && isDeepStrictEqual(actual, intended)) return bytes;
  throw new GroundsealError(
    "invalid-input",
    `${path} cannot be edited without changing more than was asked, as happens when cases share a YAML anchor.`,
    "Write the case out in full there, without anchors or aliases, and try again.",
  );
}

function editLines(text: string, edits: readonly EditAtLine[]): string {
  const lines = text.split(/(?<=\n)/);
  for (const [line, own] of groupBy(edits, (edit) => edit.line)) {
    if (own.every(({ before, after }) => before === after)) continue;
    const isEmptied = own.every(({ after }) => after === null);
    lines[line - 1] = isEmptied ? "" : editCases(lines[line - 1] ?? "", own);
  }
  return lines.join("");
}
