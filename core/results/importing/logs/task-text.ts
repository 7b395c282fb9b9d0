import type { Trace } from "../../../../schemas/trace.ts";
import { taskInput } from "../../../grading/datasets.ts";

const WORD = /[\p{L}\p{N}]/u;

/** What a run was asked, with its choices lettered as `import cases` letters them. */
export function askedIn({ task, choices = [] }: Trace): string | undefined {
  return task?.trim() ? taskInput({ kind: "text", text: task }, choices) : undefined;
}

/** Spacing, and whether options are marked `A.`, `A)` or `(A)`, make no other task. */
export function plainTask(text: string): string {
  return text
    .normalize("NFC")
    .replace(/^[ \t]*\(?([A-Z])[.):][ \t]/gm, "$1. ")
    .replace(/\s+/g, " ")
    .trim();
}

/** Whether one plain text is the other, or a template around it: `11 + 2?` is not `1 + 2?`. */
export function wraps(asked: string, task: string): boolean {
  const splitsWord = (at: number): boolean =>
    WORD.test(asked.charAt(at - 1)) && WORD.test(asked.charAt(at));
  if (task === "") return false;
  for (let at = asked.indexOf(task); at >= 0; at = asked.indexOf(task, at + 1)) {
    if (!splitsWord(at) && !splitsWord(at + task.length)) return true;
  }
  return false;
}
