import { Answer, type JudgeTest } from "../../../schemas/judge-test.ts";
import { plural, quote, truncate, unique } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { exampleKey, readExamples, type PlacedExample } from "./examples.ts";
import { summarise } from "./summary.ts";
import { resultOf, writeTestRecord } from "./test-records.ts";
import { isMissingValue, parseAmount, type Cells, type ReadOptions } from "../../base/reading.ts";
import { errorWithProblems, GroundsealError } from "../../base/errors.ts";
import { Source } from "../../dataset/editing.ts";
import { readVerdict } from "../judges/verdict.ts";

const COLUMNS = ["example", "id", "judge", "verdict", "reply", "reason", "seconds", "costUsd"];

/** `reply` is what the judge wrote, where the row has more than the bare verdict. */
type SavedAnswer = Answer & { reply?: string };
type SavedVerdicts = Map<string, SavedAnswer & { line: number }>;

export interface TestRequest extends ReadOptions {
  judge: string;
  /** Holds the labelled examples. */
  file: string;
  /** Mark the examples as used for tuning. */
  tuning?: boolean;
}

/** Scores verdicts that were made elsewhere. Nothing shows which pin made them, so none is fresh. */
export async function testSavedVerdicts(
  workspace: Workspace,
  { judge, file, tuning = false, verdicts, ...reading }: TestRequest & { verdicts: string },
): Promise<JudgeTest> {
  const examples = await readExamples(file, reading);
  const judged = withSavedVerdicts(
    examples,
    await readSavedVerdicts(verdicts, judge, reading),
    file,
  );
  const record = tuning
    ? await writeTestRecord(workspace, { judge, pin: null, tuning, results: judged.map(resultOf) })
    : null;
  const duplicates = examples.length - unique(examples.map(exampleKey)).length;
  return { judge, pin: null, ...summarise(judged), duplicates, fresh: 0, record };
}

/** One judge's verdicts, by example id. A row that names no judge belongs to any. */
async function readSavedVerdicts(
  path: string,
  judge: string,
  reading?: ReadOptions,
): Promise<SavedVerdicts> {
  const source = new Source(path, COLUMNS, reading);
  const verdicts: SavedVerdicts = new Map();
  const otherJudges = new Set<string>();
  for await (const { line, cells } of source.rows()) {
    const named = cells.text("judge")?.trim() || judge;
    if (named.toLowerCase() !== judge.toLowerCase()) {
      otherJudges.add(named);
      continue;
    }
    const id = (cells.text("example") ?? cells.text("id"))?.trim();
    const answer = answerOf(cells);
    const earlier = verdicts.get(id ?? "");
    if (!id) source.reject(line, "names no example");
    else if (typeof answer === "string") source.reject(line, answer);
    else if (!earlier) verdicts.set(id, { ...answer, line });
    else if (earlier.verdict !== answer.verdict)
      source.reject(line, `gives ${quote(id)} another verdict than line ${earlier.line} does`);
  }
  source.requireColumns(
    [source.has("id") ? "id" : "example", source.has("reply") ? "reply" : "verdict"],
    "A row names an `example`, and has its `verdict` or the judge's whole `reply`.",
  );
  source.requireNoProblems("Correct these verdicts and repeat the command.");
  if (verdicts.size > 0) return verdicts;
  throw new GroundsealError(
    "not-found",
    `${path} has no verdict by ${quote(judge)}.`,
    `It has verdicts by ${truncate([...otherJudges].map(quote).join(", "), 600)}.`,
  );
}

/** A missing verdict is an error: counted as anything, it would flatter the judge or wrong it. */
function withSavedVerdicts(
  examples: readonly PlacedExample[],
  verdicts: SavedVerdicts,
  examplesPath: string,
): (PlacedExample & Answer)[] {
  const problems = examples
    .filter(({ id }) => !verdicts.has(id))
    .map(({ id, line }) => ({ path: examplesPath, line, message: `${quote(id)} has no verdict` }));
  if (problems.length > 0) {
    throw errorWithProblems(
      "invalid-input",
      `The saved verdicts leave out ${plural(problems.length, "example")}.`,
      problems,
      "Add their verdicts (`unsettled` where the judge gave none), or remove these examples.",
    );
  }
  return examples.flatMap((example) => {
    const answer = verdicts.get(example.id);
    if (!answer) return [];
    // Only beside its example can a reply be seen to repeat the run's words.
    const read = answer.reply === undefined ? undefined : readVerdict(answer.reply, example);
    const reread = read &&
      read.verdict !== answer.verdict && { verdict: read.verdict, reason: read.reason };
    return { ...answer, ...reread, ...example };
  });
}

/** The answer, or what is wrong with the row. */
function answerOf(cells: Cells): SavedAnswer | string {
  const said = cells.text("verdict") || (cells.text("reply") ?? "");
  const plain = Answer.shape.verdict.safeParse(said.trim().toLowerCase()).data;
  const { verdict, reason } = plain ? { verdict: plain, reason: undefined } : readVerdict(said);
  const answer: SavedAnswer = { verdict, reason: cells.text("reason") || reason };
  if (!plain) answer.reply = said;
  for (const column of ["seconds", "costUsd"] as const) {
    const text = cells.text(column)?.trim();
    if (!text || isMissingValue(text)) continue;
    answer[column] = parseAmount(text);
    if (answer[column] === undefined) return `has ${column} ${quote(text)}, which is not an amount`;
  }
  return answer;
}
