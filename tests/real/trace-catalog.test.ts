import { expect, it } from "vitest";
import { askTraces } from "../../core/results/traces/questions/ask.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

it.skipIf(!hasSharedData)(
  "τ-bench's log gives 1,164 tool calls, its published pass rate, and each question's rows",
  async () => {
    const { workspace, cli } = await temporaryWorkspace();
    await cli("traces", "ingest", sharedData("tau-bench/gpt-4o-airline.json"));
    const sql = `SELECT count(*) AS runs, avg(verdict = 'passed') AS rate,
      (SELECT count(*) FROM tool_calls) AS calls FROM runs`;
    const { json } = await cli("traces", "sql", sql, "--json");
    expect(json.rows).toEqual([{ runs: 200, rate: 0.42, calls: 1164 }]);
    expect((await cli("traces", "show", "12/4", "--json")).json.trace.place).toBe("/162");

    // Counted from the log's JSON by a script that shares no code with groundseal.
    const counts = { repeats: 25, unsupported: 4, missed: 78, errors: 24, cost: 50 };
    for (const [name, count] of Object.entries(counts))
      expect((await askTraces(workspace, name)).rows, name).toHaveLength(count);
  },
  60_000,
);
