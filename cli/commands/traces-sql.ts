import type { Command } from "commander";
import { commandGroup, examples, positiveInteger, workspaceAction } from "../action.ts";

export function addTracesSql(program: Command): void {
  commandGroup(program, "traces", "keep logs of runs, and ask questions across them")
    .command("sql")
    .description("run one SELECT over runs, spans, model_calls, tool_calls and grades")
    .argument("<query>", "in SQLite's dialect")
    .option("--max-rows <count>", "stop after this many rows", positiveInteger, 10_000)
    .option("--timeout <seconds>", "stop after this long", positiveInteger, 30)
    .addHelpText(
      "after",
      examples(
        'traces sql "SELECT name, count(*) FROM tool_calls GROUP BY 1"',
        'traces sql "SELECT sql FROM sqlite_schema"',
      ),
    )
    .action(
      workspaceAction<{ maxRows: number; timeout: number }>(
        async ({ workspace, args: [sql = ""], options, terminal }) => {
          const { queryTraces } = await import("../../core/results/traces/catalog/query.ts");
          const { showRows, warnOn } = await import("../views/trace-rows.ts");
          const { maxRows, timeout: seconds } = options;
          const result = await queryTraces(workspace, sql, {
            maxRows,
            seconds,
            warn: warnOn(terminal),
          });
          return { json: result, text: () => showRows(result) };
        },
      ),
    );
}
