// Printing a parsed document would restyle the whole file, so edits are spliced into its text.
import { isMap, isSeq, parseDocument, type YAMLSeq } from "yaml";
import type { Case } from "../../../schemas/case.ts";
import { editCriterion } from "./edit-criterion.ts";
import { applySplices, itemStart, lineEnd, spanOf, type Splice } from "./splice.ts";

export interface CaseEdit {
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
