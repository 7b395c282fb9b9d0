import type { Command } from "commander";
import { QUESTIONS } from "../../core/results/traces/questions/index.ts";
import { commandGroup, examples, positiveInteger, workspaceAction } from "../action.ts";
import { indent, paragraphs, table } from "../layout.ts";

export function addTracesAsk(program: Command): void {
  const questions = [...QUESTIONS].map(([name, { description }]) => [name, description]);
  commandGroup(program, "traces", "keep logs of runs, and ask questions across them")
    .command("ask")
    .description("answer a ready question, and print its SQL")
    .argument("<question>", [...QUESTIONS.keys()].join(", "))
    .option("--max-rows <count>", "stop after this many rows", positiveInteger, 100)
    .addHelpText("after", () => `\nQuestions:\n${indent(table(questions))}`)
    .addHelpText("after", examples("traces ask repeats", "traces ask cost --max-rows 1000 --json"))
    .action(
      workspaceAction<{ maxRows: number }>(
        async ({ workspace, args: [name = ""], options: { maxRows }, terminal }) => {
          const { askTraces } = await import("../../core/results/traces/questions/ask.ts");
          const { showRows, warnOn } = await import("../views/trace-rows.ts");
          const result = await askTraces(workspace, name, { maxRows, warn: warnOn(terminal) });
          return {
            json: result,
            text: () =>
              paragraphs(
                showRows(result),
                "To adapt it, give this to `groundseal traces sql`:",
                indent(result.sql),
              ),
          };
        },
      ),
    );
}
