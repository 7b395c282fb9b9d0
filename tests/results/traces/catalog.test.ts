import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { allCases } from "../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { report } from "../../../core/results/scores/score.ts";
import { importedVariant, makeRun } from "../../../core/running/runs/identity.ts";
import { openSqlite } from "../../../core/base/system/sqlite.ts";
import { catalogFile } from "../../../core/results/traces/catalog/catalog-file.ts";
import { queryTraces } from "../../../core/results/traces/catalog/query.ts";
import { fileLog } from "../../../core/results/traces/find-logs.ts";
import { askTraces } from "../../../core/results/traces/questions/ask.ts";
import { ingestLog } from "../../../core/results/traces/storage/sources.ts";
import type { Step } from "../../../schemas/transcript.ts";
import { exactCase, PROVISIONAL, quiz } from "../../grading/graded-dataset.ts";

const timed = { at: 0, seconds: 1 };
const call = (input: any, result: any): Step => ({
  kind: "tool",
  ...timed,
  tool: "query",
  input,
  result,
});
const RUNS: [string, number, string, Step[]][] = [
  ["open", 1, "yes", [call({ t: "users" }, [1]), call({ t: "logins" }, { rows: [1, 2] })]],
  [
    "open",
    2,
    "no",
    [call({ t: "users" }, [1]), call('{ "t": "users" }', [1]), call({ t: "users" }, [2])],
  ],
  ["open", 3, "yes", [call({ t: "\u001b[2J" }, "Error: no table"), call({ t: "users" }, [])]],
  ["secret", 1, "yes", [call({ t: "classified" }, [1])]],
];

async function investigated({ isGraded = true } = {}) {
  const place = await quiz([exactCase("open", "yes"), exactCase("secret", "yes")], {
    heldBack: ["secret"],
  });
  const { workspace } = place;
  const cases = allCases(await openDataset(workspace, "quiz"));
  const variant = importedVariant("alpha", "first");
  const store = await workspace.store();
  await store.restore("quiz", async (writer) => {
    await writer.putState({ variant, superseded: false });
    for (const [caseId, round, output, steps] of RUNS) {
      const { taskHash } = cases.find((one) => one.caseId === caseId)!;
      const slot = { caseId, taskHash, variantHash: variant.hash, round };
      const run = makeRun(slot, { outcome: "answered", output, costUsd: 0.25, seconds: round });
      await writer.restoreRun(run, { version: 1, steps });
    }
  });
  if (isGraded) await report(workspace, "quiz", PROVISIONAL);
  return { ...place, store, ask: async (name: string) => (await askTraces(workspace, name)).rows };
}

describe("the catalog", () => {
  it("answers each ready question", async () => {
    const { ask } = await investigated();
    expect(await ask("repeats")).toMatchObject([
      { round: 2, times: 2, arguments: '{"t":"users"}' },
    ]);
    expect(await ask("unsupported")).toMatchObject([{ case_id: "open", round: 3, calls: 2 }]);
    expect((await ask("missed")).map((row) => row.arguments).sort()).toEqual([
      '{"t":"\\u001b[2J"}',
      '{"t":"logins"}',
    ]);
    expect(await ask("errors")).toMatchObject([
      { tool: "query", calls: 1, error: "Error: no table" },
    ]);
    expect(await ask("cost")).toMatchObject([
      { case_id: "open", runs: 3, passed: 2, total_usd: 0.75, mean_seconds: 2 },
      { case_id: "secret", runs: 1 },
    ]);
  });

  it("follows new runs, grades and truth, and grades nothing itself", async () => {
    const { workspace, store, ask, addRuns, writeCases } = await investigated({ isGraded: false });
    expect((await ask("cost"))[0]).toMatchObject({ runs: 3, passed: null });
    expect(await store.gradesOf(await store.runSerials("quiz"))).toEqual([]);
    await addRuns([{ case: "open", round: 4, output: "yes" }]);
    await report(workspace, "quiz", PROVISIONAL);
    expect((await ask("cost"))[0]).toMatchObject({ runs: 4, passed: 3 });
    await writeCases([exactCase("open", "no"), exactCase("secret", "yes")]);
    expect((await ask("cost"))[0]).toMatchObject({ runs: 4, passed: null });
  });

  it("gives an imported run and its log's trace one row", async () => {
    const { workspace, store, write } = await investigated({ isGraded: false });
    const traj = [{ role: "assistant", content: "yes" }];
    const file = await write("../log.json", JSON.stringify([{ task_id: 7, reward: 1, traj }]));
    await ingestLog(store, await fileLog(file), "messages");
    const logged = async () =>
      (await queryTraces(workspace, "SELECT * FROM runs WHERE source IS NOT NULL")).rows;
    const [before] = await logged();
    expect(before).toMatchObject({ dataset: null, case_id: "7", verdict: "passed" });
    const origin = { source: String(before!.source), place: String(before!.place) };
    const { caseId, taskHash, variantHash } = await store.runAt(1);
    const slot = { caseId, taskHash, variantHash, round: 4 };
    const run = makeRun(slot, { outcome: "answered", output: "yes" });
    await store.restore("quiz", (to) => to.restoreRun(run, { version: 1, steps: [], origin }));
    expect(await logged()).toMatchObject([{ id: run.id, dataset: "quiz", verdict: null }]);
  });

  it("reads a result inside its envelope, and takes neither describe nor submit for support", async () => {
    const { workspace, store, ask } = await investigated({ isGraded: false });
    const { caseId, taskHash, variantHash } = await store.runAt(1);
    const slot = { caseId, taskHash, variantHash, round: 4 };
    const steps = [
      { ...call({}, { tables: ["users"] }), tool: "describe" },
      call({ t: "a" }, { content: [{ type: "text", text: "[]" }] }),
      call({ t: "b" }, { content: [{ type: "text", text: "Denied" }], isError: true }),
      { ...call({ answer: "yes" }, { ok: true }), tool: "submit" },
    ];
    const run = makeRun(slot, { outcome: "answered", output: "yes" });
    await store.restore("quiz", (to) => to.restoreRun(run, { version: 1, steps }));
    await report(workspace, "quiz", PROVISIONAL);
    expect(await ask("unsupported")).toMatchObject([{ round: 3 }, { round: 4, calls: 4 }]);
    expect(await ask("errors")).toContainEqual(expect.objectContaining({ error: "Denied" }));
  });

  it("forgets the runs of a store that was begun afresh", async () => {
    const { workspace, ask, addRuns } = await investigated();
    await ask("cost");
    await workspace.close();
    await rm(join(workspace.stateFolder, "store.db"));
    await addRuns([1, 2, 3, 4].map((round) => ({ case: "secret", round, output: "no" })));
    expect(await ask("cost")).toMatchObject([{ case_id: "secret", runs: 4 }]);
  });

  it("is built again when it is damaged or of another version", async () => {
    const { workspace, ask } = await investigated();
    const before = await ask("cost");
    openSqlite(catalogFile(workspace)).exec("DROP TABLE runs; PRAGMA user_version = 99").close();
    expect(await ask("cost")).toEqual(before);
    await writeFile(catalogFile(workspace), "not a database ".repeat(500));
    expect(await ask("cost")).toEqual(before);
  });

  it("keeps held-back cases out of the file that is queried, with removed ones, and all cases if the plan is broken", async () => {
    const { workspace, write, writeCases } = await investigated();
    const cases = async (hidesHeldBack: boolean) =>
      (await queryTraces(workspace, "SELECT DISTINCT case_id FROM runs", { hidesHeldBack })).rows;
    expect(await cases(false)).toHaveLength(2);
    expect(await cases(true)).toEqual([{ case_id: "open" }]);
    const bytes = await readFile(catalogFile(workspace, "open"), "latin1");
    expect(bytes).toContain("logins");
    expect(bytes).not.toMatch(/secret|classified/);
    await writeCases([exactCase("secret", "yes"), exactCase("other", "yes")]);
    expect(await cases(true)).toEqual([]);
    await writeCases([exactCase("secret", "yes"), exactCase("open", "yes")]);
    await write("datasets/quiz/plan.yaml", "goal: [");
    expect(await cases(true)).toEqual([]);
  });

  it("runs one SELECT, within limits", async () => {
    const { workspace } = await investigated();
    for (const sql of [
      "ATTACH ':memory:' AS other",
      "SELECT 1; SELECT 2",
      "WITH x AS (SELECT 1) DELETE FROM runs RETURNING id",
    ]) {
      await expect(queryTraces(workspace, sql)).rejects.toMatchObject({ code: "invalid-input" });
    }
    const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT";
    expect(await queryTraces(workspace, `${endless} i FROM n`, { maxRows: 2 })).toMatchObject({
      rows: [{ i: 1 }, { i: 2 }],
      truncated: true,
    });
    await expect(
      queryTraces(workspace, `${endless} max(i) FROM n`, { seconds: 0.2 }),
    ).rejects.toMatchObject({ code: "too-large" });
  });

  it("shows a run by name, and writes it as a file of its own", async () => {
    const { cli, root } = await investigated();
    const { stdout } = await cli("traces", "show", "alpha/open/3");
    expect(stdout).toContain("→ Error: no table");
    expect(stdout).toContain(`Task\n    ${exactCase("open", "yes").task.input}`);
    expect(stdout).not.toContain("\u001b");
    expect((await cli("traces", "show", "alpha/open")).stderr).toContain("fits 3 runs");
    const { json } = await cli("traces", "db", "alpha/open/1", "--json");
    const database = openSqlite(join(root, json.file));
    expect(database.prepare("SELECT row_count FROM tool_calls").pluck().all()).toEqual([1, 2]);
    expect(
      JSON.parse(String(database.prepare("SELECT bytes FROM source").pluck().get())),
    ).toMatchObject({ output: "yes" });
    database.close();
  });
});
