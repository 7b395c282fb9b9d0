import type { SuiteMode } from "../../../../schemas/suite.ts";
import { noteOn, Source } from "../../../dataset/importing/source.ts";
import { withCommas } from "../../../base/system/plural.ts";
import { TASKS, type TaskName } from "./tasks.ts";
import type { IncomingCase, IncomingCases } from "../../../dataset/importing/compare-cases.ts";
import type { ReadOptions } from "../../../base/rows/text-file.ts";

const MAX_WORDS = 5000;

/** The question and the form of the answer come last in a prompt, so its end is kept. */
const WORDS_KEPT_AT_END = 200;
const CUT_MARK = "[…]";

const PROMPT = "Prompt";
const KEY = "Correct Answer";

/** One task's cases. A blank row keeps its number, so that the ids are those of the file's rows. */
export async function readTask(
  task: TaskName,
  file: string,
  mode: SuiteMode,
  reading?: ReadOptions,
): Promise<IncomingCases> {
  const source = new Source(file, [PROMPT, KEY], reading);
  const template = TASKS[task](mode);
  const cases: IncomingCase[] = [];
  const prompts = new Set<string>();
  const repeated: number[] = [];
  const shortened: number[] = [];
  const withoutKey: number[] = [];
  let filled = 0;
  for await (const { line, cells } of source.rows()) {
    filled += 1;
    const row = filled + source.blankLines.length;
    const prompt = cells.text(PROMPT)?.trim() ?? "";
    if (prompt === "") {
      source.reject(line, `"${PROMPT}" is empty, so there is no task`);
      continue;
    }
    const input = withinWordLimit(prompt);
    const expected = cells.text(KEY)?.trim() ?? "";
    if (prompts.has(input)) repeated.push(line);
    if (input !== prompt) shortened.push(line);
    if (expected === "") withoutKey.push(line);
    prompts.add(input);

    const id = `${task}-${row}`;
    const content = { id, task: { input }, truth: { criteria: [{ ...template, expected }] } };
    cases.push({ id, line, row, environment: task, json: JSON.stringify(content) });
  }
  source.requireColumns([PROMPT, KEY], "Use the file as SECURE's authors published it.");
  source.requireNoProblems();
  const notes = [
    ...source.notes,
    ...noteOn(source.blankLines, "blank row", "skipped"),
    ...noteOn(repeated, "case", "with the prompt of an earlier one"),
    ...noteOn(shortened, "prompt", `cut to ${withCommas(MAX_WORDS)} words`),
    ...noteOn(withoutKey, "case", "with no key, to be resolved in the audit"),
  ];
  return { source, cases, notes: notes.map((note) => `${task}: ${note}`) };
}

/** A prompt that is too long loses words from its context, and no other character changes. */
function withinWordLimit(prompt: string): string {
  const starts = Array.from(prompt.matchAll(/\S+/g), ({ index }) => index);
  if (starts.length <= MAX_WORDS) return prompt;
  const beginning = prompt.slice(0, starts[MAX_WORDS - WORDS_KEPT_AT_END - 1]);
  return `${beginning}${CUT_MARK} ${prompt.slice(starts.at(-WORDS_KEPT_AT_END))}`;
}
