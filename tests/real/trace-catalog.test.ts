import { expect, it } from "vitest";
import { findTrace } from "../../core/traces/catalog/find-trace.ts";
import { queryTraces } from "../../core/traces/catalog/query.ts";
import { fileLog } from "../../core/traces/file-log.ts";
import { ingestLog } from "../../core/traces/storage/sources.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

it.skipIf(!hasSharedData)(
  "τ-bench's log gives 1,164 tool calls and its published pass rate",
  async () => {
    const { workspace } = await temporaryWorkspace();
    await ingestLog(
      await workspace.store(),
      await fileLog(sharedData("tau-bench/gpt-4o-airline.json")),
      "messages",
    );
    const { rows } = await queryTraces(
      workspace,
      "SELECT count(*) AS runs, avg(verdict = 'passed') AS rate, (SELECT count(*) FROM tool_calls) AS calls, min(id) AS id FROM runs",
    );
    expect(rows).toMatchObject([{ runs: 200, rate: 0.42, calls: 1164 }]);
    const { run, trace } = await findTrace(workspace, String(rows[0]!.id).slice(0, 8));
    expect(trace.place).toBe(run.place);
  },
);
