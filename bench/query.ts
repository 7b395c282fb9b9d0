import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { environmentNamed } from "../core/dataset/loading/dataset.ts";
import { openDataset } from "../core/grading/loading/load.ts";
import { quoteText } from "../core/environments/sql/quote.ts";
import { withEvidence } from "../core/environments/evidence/evidence.ts";
import { requireResult, requireView } from "../core/environments/evidence/query.ts";
import { openWorkspace } from "../core/base/workspace/workspace.ts";
import { say, type Benchmark } from "./benchmark.ts";
import { SCALE, workspaceWithEvents } from "./events.ts";
import { DATASET } from "./workspace.ts";

const TURNS = 30;
const FILTER = "eventId = 10 AND image LIKE '%tool-17%' AND eventTime > $now - INTERVAL 7 DAY";

export const query: Benchmark = {
  description: "a filter-and-count over 10 million events, against DuckDB in the same process",
  async run(folder) {
    say("Writing and loading the events…");
    const { root, file, clock } = await workspaceWithEvents(folder, 10_000_000 * SCALE, 0);
    const now = `TIMESTAMPTZ ${quoteText(clock)}`;
    const instance = await DuckDBInstance.create(join(folder, "peer.duckdb"));
    const peer = await instance.connect();
    await peer.run(`CREATE TABLE events AS
      FROM (SELECT * REPLACE (eventTime::TIMESTAMPTZ AS eventTime) FROM ${quoteText(file)})
      WHERE eventTime <= ${now}; CHECKPOINT`);
    const counting = (time: string): string =>
      `SELECT count(*) AS found FROM events WHERE ${FILTER.replace("$now", time)}`;

    const workspace = await openWorkspace(root);
    const dataset = await openDataset(workspace, DATASET);
    const best = { ours: Infinity, peer: Infinity };
    await withEvidence(workspace, async (evidence) => {
      const view = await requireView(evidence, dataset, environmentNamed(dataset, "default"));
      for (let turn = 0; turn < TURNS; turn++) {
        const start = performance.now();
        const { rows } = await requireResult(view, counting("now()"));
        const between = performance.now();
        const expected = Number((await peer.runAndReadAll(counting(now))).value(0, 0));
        best.peer = Math.min(best.peer, performance.now() - between);
        best.ours = Math.min(best.ours, between - start);
        if (expected === 0 || rows[0]?.found !== expected) throw new Error("The counts differ.");
      }
    });
    peer.closeSync();
    instance.closeSync();
    return [
      { name: "as an agent queries", value: best.ours, unit: "ms" },
      { name: "DuckDB alone", value: best.peer, unit: "ms" },
      { name: "ratio", value: best.ours / best.peer, unit: "×", atMost: 1.5 },
    ];
  },
};
