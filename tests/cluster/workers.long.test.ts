import { existsSync } from "node:fs";
import { chmod, mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { importCases } from "../../core/grading/importing/import-cases.ts";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { disputedDataset } from "../audit/council/disputed-dataset.ts";
import { approvedQuiz } from "../running/runs/running-quiz.ts";
import { hasPostgres } from "../support/postgres.ts";
import { startCluster, type Cluster } from "./cluster.ts";
import { undergo } from "./ordeal.ts";

const STANDING = { workers: "standing" };
const RUN = ["run", "quiz", "--provisional", "--json"];

describe.skipIf(!hasPostgres)("workers with no checkout", { timeout: 400_000 }, () => {
  let cluster: Cluster;
  beforeAll(async () => void (cluster = await startCluster()), 200_000);
  beforeEach(async () => {
    // One temporary workspace may have the id of an earlier one.
    cluster.env.GROUNDSEAL_STORE_URL = await cluster.postgres.newDatabase();
    for (const [name, value] of Object.entries(cluster.env)) vi.stubEnv(name, value);
  });
  afterEach(() => cluster.killWorkers());
  afterAll(() => cluster.cleanup());

  test("a killed worker's slots are taken over: none is lost, and none counts twice", async () => {
    const { root, env } = await approvedQuiz();
    const ordeal = { root, env, dataset: "quiz", variants: ["ann", "bob"], rounds: 20 };
    const outcome = await undergo(cluster, { ...ordeal, killAt: [30] });
    expect(outcome).toMatchObject({ kills: 1, filled: 160, answered: 160, countedTwice: 0 });
    expect(outcome.faults).toBeGreaterThan(0);
  });

  test("workers share the runs, each with its own key, and one that is stopped finishes its own", async () => {
    let release = () => {};
    const released = new Promise<string>((resolve) => (release = () => resolve("yes")));
    const { workspace, server, cli, write, runs } = await approvedQuiz(() => released);
    const { alias, ...model } = server.model({ keyEnv: "STAND_IN_KEY" });
    await write("groundseal.yaml", JSON.stringify({ models: { local: model }, ...STANDING }));
    const start = (key: string) =>
      cluster.startWorker(workspace.id, ["--slots", "2"], { STAND_IN_KEY: key });
    const [leaving] = await Promise.all([start("key-of-first"), start("key-of-second")]);
    const callsWith = (key: string) =>
      server.requests.filter(({ headers }) => headers.authorization === `Bearer ${key}`).length;

    const running = cli(...RUN, "--rounds", "2");
    await vi.waitFor(() => expect(server.requests).toHaveLength(4), { timeout: 200_000 });
    leaving.child.kill("SIGTERM");
    await sleep(3000);
    release();
    expect(await leaving.ended).toBe(0);
    expect((await running).json).toMatchObject({ started: 16, faults: 0, missing: 0 });
    expect([callsWith("key-of-first"), callsWith("key-of-second")]).toEqual([2, 14]);
    expect(await runs()).toHaveLength(16);
  });

  test("a budget and a cancellation hold for all workers", async () => {
    const settings = { ...STANDING, budget: { usd: 0.095 } };
    const { workspace, server, cli, configure, store } = await approvedQuiz(undefined, settings);
    await Promise.all([1, 2].map(() => cluster.startWorker(workspace.id, ["--slots", "1"])));
    expect((await cli(...RUN, "--rounds", "3")).json).toMatchObject({ paused: "budget" });
    // Ten calls use it up, and the other worker may have had one under way.
    expect([10, 11]).toContain(server.requests.length);

    await configure(STANDING);
    server.script = () => store.cancel("quiz").then(() => ({ fail: "hang" }));
    const cancelled = await cli(...RUN, "--rounds", "50");
    expect(cancelled.json.error).toMatchObject({ code: "interrupted" });
    expect(server.requests.length).toBeLessThanOrEqual(13);
  });

  test("a variant's files travel, and its mounts must be on the worker", async () => {
    const { workspace, cli, write, store, counted } = await approvedQuiz(undefined, STANDING);
    await chmod(await write("../agent/run.sh", "#!/bin/sh\ncat data/answer\n"), 0o755);
    await write("variants/data/answer", "from the checkout");
    const files = ["../../agent/*.sh"];
    const variant = { family: "shell", command: ["../../agent/run.sh"], files, mounts: ["data"] };
    await write("variants/shell.yaml", JSON.stringify(variant));
    const { folder } = await cluster.startWorker(workspace.id);

    const refused = await cli(...RUN, "--variant", "shell");
    expect(refused.json.error.message).toMatch(/mounts: data does not exist on the worker/);
    await mkdir(join(folder, "variants/data"), { recursive: true });
    await writeFile(join(folder, "variants/data/answer"), "from the worker");
    expect((await cli(...RUN, "--variant", "shell")).json).toMatchObject({ started: 4 });
    const outputs = await store.outputs((await counted()).map(({ serial }) => serial));
    expect(new Set(outputs.values())).toEqual(new Set(["from the worker"]));
  });

  test("a worker audits and convenes the council, and the records reach the checkout", async () => {
    const { workspace, root, cli, configure, rulingOn } = await disputedDataset({
      hasTables: true,
    });
    await configure(STANDING);
    const { folder } = await cluster.startWorker(workspace.id, ["--queues", "grading"]);
    const approved = await cli("approve", "plan", "hunt", "--yes", "--json");
    expect(approved.json, approved.stderr).toMatchObject({
      stage: "certify",
      environments: [{ state: "audited", awaitsCouncil: false }],
    });
    expect(await rulingOn("plain")).toMatchObject({ outcome: "agreed", finding: "wrong-truth" });
    expect(await readdir(join(root, "certifications/hunt/audits/lab"))).toHaveLength(2);
    expect(existsSync(join(folder, ".groundseal/evidence"))).toBe(true);
  });

  test("with no worker a command says so, or by default does the work itself", async () => {
    const quiz = await approvedQuiz(() => '{"verdict": "pass"}', STANDING);
    const { workspace, cli, configure, write, server } = quiz;
    const { json } = await cli(...RUN);
    expect(json.error.message).toBe(
      `No worker is polling the task queue groundseal/${workspace.id}/agents.`,
    );
    expect(server.requests).toHaveLength(0);

    await configure({});
    await write("judges/strict.yaml", "models: [local]\n");
    const file = await write("../essays.csv", "input,expected\nWhy?,Because\n");
    await importCases(workspace, { dataset: "essays", file, check: "judge" });
    const answers = await write("../runs.csv", "case,variant,output\n1,alpha,So\n");
    await importRuns(workspace, { dataset: "essays", file: answers });
    const approved = await cli("approve", "plan", "essays", "--yes", "--json");
    expect(approved.json, approved.stderr).toMatchObject({
      environments: [{ state: "audited", missingRuns: 0, missingVerdicts: 0 }],
    });
  });
});
