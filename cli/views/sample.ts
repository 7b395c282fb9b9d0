import { demandOf } from "../../core/pipeline/checkpoints/demand.ts";
import type { Environment } from "../../core/dataset/loading/dataset.ts";
import type { Sample } from "../../schemas/audit.ts";
import type { Case } from "../../schemas/case.ts";
import { indent, lines, oneLine, paragraphs } from "../layout.ts";

const CHARACTERS = 300;

/** What raised no dispute, put before the certifier so that nothing is signed unread. */
export function showSample({ passes, undisputed }: Sample, { cases }: Environment): string {
  const contents = new Map(cases.map(({ caseId, content }) => [caseId, content]));
  const showCase = (id: string, ...more: string[]): string => {
    const content = contents.get(id);
    return lines(`Case ${id}`, indent(lines(...(content ? describe(content) : []), ...more)));
  };
  const replies = passes.map(({ case: id, variant, reply }) =>
    showCase(id, `Reply  ${oneLine(reply, CHARACTERS)} (${variant})`),
  );
  return paragraphs(
    undisputed.length > 0 &&
      `A sample of undisputed cases. Is each truth right?\n${indent(lines(...undisputed.map((id) => showCase(id))))}`,
    replies.length > 0 && `A sample of passes. Is each deserved?\n${indent(lines(...replies))}`,
  );
}

function describe({ task, truth }: Case): string[] {
  return [
    `Task   ${bothEnds(task.input)}`,
    ...truth.criteria.map((criterion) => `Truth  ${oneLine(demandOf(criterion), CHARACTERS)}`),
  ];
}

/** A long task opens with instructions and closes with the question. */
function bothEnds(task: string): string {
  if (task.length <= 2 * CHARACTERS) return oneLine(task, 2 * CHARACTERS);
  return `${oneLine(task, CHARACTERS)} ${oneLine(task.slice(-CHARACTERS), CHARACTERS)}`;
}
