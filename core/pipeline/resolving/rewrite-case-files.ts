import { isMap, isSeq, parseDocument, type YAMLSeq } from "yaml";
import { isDeepStrictEqual } from "node:util";
import {
  allCases,
  asWritten,
  caseFileFormat,
  parseCaseFile,
  type Dataset,
} from "../../dataset/cases.ts";
import { GroundsealError } from "../../base/errors.ts";
import { rewritesCase, type Authentic } from "../../base/records.ts";
import { groupBy } from "../../base/values.ts";
import { datasetPath, decodeText, encodeLike } from "../../base/workspace.ts";
import { changingPart } from "./changing-part.ts";
import type { Decision } from "./decide.ts";
import type { RewrittenFile } from "./rewritten-files.ts";
import type { Case } from "../../../schemas/case.ts";
import type { EarlierCase } from "../../../schemas/earlier.ts";
import { earlierCases, standingDrops } from "./earlier-cases.ts";
import { editCriterion } from "./edit-criterion.ts";
import { applySplices, itemStart, lineEnd, spanOf, type Splice } from "./splice.ts";

type EditAtLine = CaseEdit & { line: number };

/** The new bytes of every case file that the decisions change. Each is known to read back right. */
export async function rewriteCaseFiles(
  dataset: Dataset,
  decisions: readonly Decision[],
  statements: readonly Authentic[],
): Promise<{ files: RewrittenFile[]; earlier: EarlierCase[] }> {
  const changes = decisions.filter(({ resolution }) => rewritesCase(resolution));
  const outcomes = new Map(changes.map(({ placed, content }) => [placed, content]));
  const files: RewrittenFile[] = [];
  const earlier: EarlierCase[][] = [];
  const dropped = standingDrops(statements);
  for (const [inside, cases] of groupBy(allCases(dataset), ({ path }) => path)) {
    if (!cases.some((placed) => outcomes.has(placed))) continue;
    const path = datasetPath(dataset.name, inside);
    const original = await dataset.snapshot.read(inside);
    const part = changingPart(path, original, cases, (placed) => outcomes.has(placed));
    const edits = part.cases.map((placed) => {
      const after = outcomes.has(placed) ? outcomes.get(placed) : placed.content;
      const [line, before] = [placed.line - part.linesBefore, asWritten(placed.content)];
      return { line, before, after: after ? asWritten(after) : null };
    });
    const rewritten = rewriteCases(path, part.bytes, edits);
    files.push({ path, bytes: rewritten && part.fileWith(rewritten) });
    const present = new Set(dropped.length > 0 ? cases.map(({ caseId }) => caseId) : []);
    const gone = dropped.filter((one) => !present.has(one.case));
    earlier.push(earlierCases(inside, part.bytes, rewritten, gone));
  }
  return { files, earlier: earlier.flat() };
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

// Printing a parsed document would restyle the whole file, so edits are spliced into its text.

interface CaseEdit {
  before: Case;
  /** The same object if it is unchanged, and null if it is dropped. */
  after: Case | null;
}

/**
 * Edits YAML or JSON that holds one case or a list of them, given an edit for each, in order.
 * A key that is not written in its own case is left as it is: read the result back.
 */
export function editCases(text: string, edits: readonly CaseEdit[]): string {
  const { contents } = parseDocument(text);
  const nodes: unknown[] = isSeq(contents) ? contents.items : [contents];
  const revisions = edits.flatMap(({ before, after }, index) => {
    const node = nodes[index];
    if (after === null || after === before || !isMap(node)) return [];
    return before.truth.criteria.flatMap((criterion, position) => {
      const written = node.getIn(["truth", "criteria", position], true);
      const revised = after.truth.criteria[position];
      if (!isMap(written) || !revised || revised === criterion) return [];
      return editCriterion(text, written, criterion, revised);
    });
  });
  return applySplices(text, [
    ...revisions,
    ...(isSeq(contents) ? drops(text, contents, edits) : []),
  ]);
}

function drops(text: string, { items, flow }: YAMLSeq, edits: readonly CaseEdit[]): Splice[] {
  const lastKept = edits.findLastIndex(({ after }) => after !== null);
  return items.flatMap((item, index) => {
    if (edits[index]?.after !== null) return [];
    const { start, end } = spanOf(text, item);
    if (!flow) {
      const nextLine = text.indexOf("\n", lineEnd(text, end)) + 1 || text.length;
      return { start: itemStart(text, item), end: nextLine, text: "" };
    }
    // An item goes with the comma after it, and those at the end with the comma before.
    return index < lastKept
      ? { start, end: spanOf(text, items[index + 1]).start, text: "" }
      : { start: spanOf(text, items[index - 1]).end, end, text: "" };
  });
}
