import type { PlacedCase } from "../../core/dataset/cases.ts";
import { describeReply, describeTruth } from "../../core/grading/wording.ts";
import type { Sample } from "../../schemas/audit.ts";
import type { Case } from "../../schemas/case.ts";
import type { TruthDescription } from "../../schemas/description.ts";
import { indent, lines, oneLine, paragraphs } from "../layout.ts";
import { truthFields } from "./truth.ts";

const SAMPLE_CHARACTERS = 300;

/** Those of a sample's cases, with the events that they name. */
export type Truths = ReadonlyMap<string, TruthDescription>;

/** What raised no dispute, put before the certifier so that nothing is signed unread. */
export function showSample(
  { passes, undisputed }: Sample,
  cases: readonly PlacedCase[],
  truths: Truths,
): string {
  const contents = new Map(cases.map(({ caseId, content }) => [caseId, content]));
  const showCase = (id: string, ...more: string[]): string => {
    const content = contents.get(id);
    return lines(
      `Case ${id}`,
      indent(lines(...(content ? describe(content, truths.get(id)) : []), ...more)),
    );
  };
  const replies = passes.map(({ case: id, variant, reply }) =>
    showCase(id, `Reply   ${oneLine(describeReply(reply), SAMPLE_CHARACTERS)} (${variant})`),
  );
  return paragraphs(
    undisputed.length > 0 &&
      `A sample of undisputed cases. Is each truth right?\n${indent(lines(...undisputed.map((id) => showCase(id))))}`,
    replies.length > 0 && `A sample of passes. Is each deserved?\n${indent(lines(...replies))}`,
  );
}

function describe(content: Case, truth = describeTruth(content)): string[] {
  return [["Task", bothEnds(content.task.input)], ...truthFields(truth)].map(
    ([label = "", text = ""]) => `${label.padEnd(8)}${indent(text, 8).slice(8)}`,
  );
}

/** A long task opens with instructions and closes with the question. */
function bothEnds(task: string): string {
  if (task.length <= 2 * SAMPLE_CHARACTERS) return oneLine(task, 2 * SAMPLE_CHARACTERS);
  return `${oneLine(task, SAMPLE_CHARACTERS)} ${oneLine(task.slice(-SAMPLE_CHARACTERS), SAMPLE_CHARACTERS)}`;
}
