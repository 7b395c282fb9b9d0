import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { datasetPath, ENVIRONMENT_FILE } from "../core/base/workspace/layout.ts";
import { openWorkspace, type Workspace } from "../core/base/workspace/workspace.ts";
import { allCases, environmentNamed } from "../core/dataset/loading/dataset.ts";
import { Child } from "../core/environments/duckdb/child.ts";
import { withEvidence } from "../core/environments/evidence/evidence.ts";
import { requireResult, requireView } from "../core/environments/evidence/query.ts";
import { quoteText } from "../core/environments/sql/quote.ts";
import { grade } from "../core/grading/grades/grade.ts";
import { openDataset } from "../core/grading/loading/load.ts";
import { attemptedRun, importedVariant } from "../core/running/runs/identity.ts";
import type { Grading } from "../schemas/grading.ts";
import { Report } from "../schemas/report.ts";
import type { ToolCall } from "../schemas/transcript.ts";
import { say, type Benchmark } from "./benchmark.ts";
import { SCALE } from "./events.ts";
import { timed } from "./measure.ts";
import { DATASET, workspaceWith, writeJsonLines } from "./workspace.ts";

const EVENTS = 1_000_000;
const CASES = Math.ceil(50 * SCALE);
const VARIANTS = 10;
const ROUNDS = 3;
const RUNS = CASES * VARIANTS * ROUNDS;
/** Each case's attack is the first five events of its stretch. */
const STRETCH = EVENTS / 50;
const START = Date.parse("2024-01-01T00:00:00Z");

export const investigations: Benchmark = {
  description: "grading 1,500 runs of ten queries on a million events, against those queries",
  async run(folder) {
    say("Writing the events…");
    const { root, groundseal } = await workspaceWith(folder, [{ input: "?", expected: "yes" }]);
    await writeEnvironment(join(root, datasetPath(DATASET, "default")));
    timed(groundseal("approve", "plan", DATASET, "--yes"));
    const workspace = await openWorkspace(root);
    try {
      say("Querying…");
      const queried = await addRuns(workspace);
      say(`Grading, after ${queried.toFixed(0)} s…`);
      const first = await measureGrading(workspace);
      const second = await measureGrading(workspace);
      assert.deepEqual([first.graded, second.graded], [RUNS, 0]);
      const { stdout } = timed(groundseal("report", DATASET, "--provisional", "--json"));
      for (const { name, passed } of Report.parse(JSON.parse(stdout)).variants)
        assert.equal(passed, name === "variant-0" ? 0 : CASES * ROUNDS, name);
      const own = queried * ROUNDS;
      return [
        { name: "graded", value: RUNS, unit: "runs" },
        { name: "their own queries", value: own, unit: "s" },
        { name: "grading", value: first.seconds, unit: "s" },
        { name: "grading, over their queries", value: first.seconds / own, unit: "×", atMost: 1 },
        { name: "grading, over one round's", value: first.seconds / queried, unit: "×" },
        { name: `queries run again, of ${RUNS * 10}`, value: first.queries, unit: "" },
        { name: "queries run by a regrade", value: second.queries, unit: "", atMost: 0 },
      ];
    } finally {
      await workspace.close();
    }
  },
};

interface Attack {
  user: string;
  ip: string;
  tool: string;
  host: string;
  event: string;
  at: string;
}

function attackOf(index: number): Attack {
  return {
    user: `intruder-${index}`,
    ip: `203.0.113.${index}`,
    tool: `dump-${index}.exe`,
    host: `host-${index}`,
    event: `e-${index * STRETCH}`,
    at: new Date(START + index * STRETCH * 1000).toISOString(),
  };
}

async function writeEnvironment(environment: string): Promise<void> {
  await mkdir(join(environment, "evidence"));
  await writeFile(
    join(environment, ENVIRONMENT_FILE),
    "external: [evidence/**]\ntables:\n  events: { files: [evidence/*.parquet], id: id }\n",
  );
  const instance = await DuckDBInstance.create(":memory:");
  const connection = await instance.connect();
  await connection.run(`COPY (
    SELECT 'e-' || n AS id, epoch_ms(${START} + n * 1000) AS time,
      'host-' || if(bad, attack, hash(n) % 500) AS host,
      if(bad, 'intruder-' || attack, 'user-' || hash(n + 1) % 5000) AS user,
      if(bad, '203.0.113.' || attack, '10.0.' || hash(n + 2) % 20 || '.' || hash(n) % 250) AS ip,
      'action-' || hash(n + 3) % 25 AS action,
      'C:/Windows/' || if(bad, 'dump-' || attack, 'tool-' || hash(n + 4) % 2000) || '.exe /p ' || hash(n + 5) % 9 AS command
    FROM (SELECT n, n // ${STRETCH} AS attack, n % ${STRETCH} < 5 AS bad FROM range(${EVENTS}) AS numbers(n))
  ) TO ${quoteText(join(environment, "evidence", "events.parquet"))}`);
  connection.closeSync();
  instance.closeSync();
  const cases = Array.from({ length: CASES }, (_, index) => {
    const { user, ip, tool, host, event, at } = attackOf(index);
    const criteria = [
      { id: "origin", check: "fact", values: [user, ip], together: true },
      { id: "tool", check: "fact", values: [tool] },
      { check: "citations", required: [event] },
    ];
    return {
      id: `case-${index}`,
      task: { input: `Triage ${host} at ${at}.` },
      truth: { criteria },
    };
  });
  await writeJsonLines(join(environment, "cases", "cases.jsonl"), cases);
}

/** No two variants write the same query. The first never looks at the attack, and only echoes it. */
function queriesOf({ user, ip, tool, host, event, at }: Attack, variant: number): string[] {
  const near = `time BETWEEN '${at}' AND TIMESTAMPTZ '${at}' + INTERVAL 10 MINUTE`;
  const pivots = [`user = '${user}'`, `ip = '${ip}'`, `host = '${host}' AND ${near}`];
  const pivot = pivots[variant % pivots.length] ?? "";
  const findings =
    variant === 0
      ? [
          `SELECT DISTINCT '${user}', '${ip}' FROM events WHERE host = '${host}'`,
          `SELECT DISTINCT '${tool}' FROM events WHERE ${near}`,
          `SELECT '${event}', count(*) FROM events WHERE ${pivot}`,
        ]
      : [
          `SELECT id, time, user, ip, action FROM events WHERE ${pivot} ORDER BY time`,
          `SELECT command, count(*) FROM events WHERE ${pivot} GROUP BY ALL ORDER BY ALL`,
          `SELECT DISTINCT host FROM events WHERE command LIKE '%${tool}%' ORDER BY ALL`,
        ];
  return [
    "SELECT action, count(*) FROM events GROUP BY ALL ORDER BY ALL",
    `SELECT * FROM events WHERE host = '${host}' ORDER BY time DESC`,
    `SELECT action, count(*) FROM events WHERE host = '${host}' GROUP BY ALL ORDER BY ALL`,
    `SELECT count(DISTINCT host) FROM events WHERE ${near}`,
    ...findings,
    `SELECT min(time), max(time) FROM events WHERE user = '${user}'`,
    `SELECT count(*) FROM events WHERE ip = '${ip}' AND host <> '${host}'`,
    `SELECT count(*) FROM events WHERE ip LIKE '203.%' AND NOT ${near}`,
  ].map((query) => `${query} LIMIT ${20 + variant}`);
}

/** A variant repeats its queries in each round, so they are run once. Gives the seconds of one round. */
async function addRuns(workspace: Workspace): Promise<number> {
  const dataset = await openDataset(workspace, DATASET);
  const store = await workspace.store();
  let total = 0;
  await withEvidence(workspace, async (evidence) => {
    const view = await requireView(evidence, dataset, environmentNamed(dataset, "default"));
    for (const { caseId, taskHash } of allCases(dataset)) {
      const attack = attackOf(Number(caseId.replace("case-", "")));
      for (let index = 0; index < VARIANTS; index++) {
        const steps: ToolCall[] = [];
        for (const query of queriesOf(attack, index)) {
          const start = performance.now();
          const result = await requireResult(view, query);
          const seconds = (performance.now() - start) / 1000;
          total += seconds;
          steps.push({ kind: "tool", at: 0, seconds, tool: "query", input: { query }, result });
        }
        const variant = importedVariant(`variant-${index}`, "scripted");
        const content = { outcome: "answered", output: `{"events": ["${attack.event}"]}` } as const;
        const account = { version: 1 as const, steps, claim: "bench" };
        await store.addRuns(DATASET, async (writer) => {
          await writer.putVariant(variant);
          for (let round = 1; round <= ROUNDS; round++) {
            const claim = { caseId, taskHash, variantHash: variant.hash, round, id: account.claim };
            await writer.addRun(attemptedRun(claim, content, account), account);
          }
        });
      }
    }
  });
  return total;
}

/** In this process, so that every query which reaches the engine can be counted. */
async function measureGrading(
  workspace: Workspace,
): Promise<Grading & { seconds: number; queries: number }> {
  const run = Reflect.get(Child.prototype, "run");
  let queries = 0;
  Child.prototype.run = function (this: Child, name, input, limits) {
    if (name === "query") queries += 1;
    return Reflect.apply(run, this, [name, input, limits]);
  };
  const start = performance.now();
  const grading = await grade(workspace, DATASET, { provisional: true });
  Child.prototype.run = run;
  return { ...grading, seconds: (performance.now() - start) / 1000, queries };
}
