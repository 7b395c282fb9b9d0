import { expect, onTestFinished, test, vi } from "vitest";
import { startCluster } from "../cluster/cluster.ts";
import { approvedQuiz } from "../running/runs/running-quiz.ts";
import { hasPostgres } from "../support/postgres.ts";
import { readiness, scrape } from "./scrape.ts";

const PATIENT = { timeout: 200_000, interval: 250 };
const urlOf = ({ said }: { said: string }) => /http:\/\/127\.0\.0\.1:\d+/.exec(said)![0];

test.skipIf(!hasPostgres)(
  "a worker's endpoints follow its work, its store and its draining",
  { timeout: 600_000 },
  async () => {
    const cluster = await startCluster();
    onTestFinished(cluster.cleanup);
    for (const [name, value] of Object.entries(cluster.env)) vi.stubEnv(name, value);
    let release = () => {};
    const hold = () => new Promise<string>((resolve) => (release = () => resolve("yes")));
    let answer = hold();
    const { workspace, cli } = await approvedQuiz(() => answer, { workers: "standing" });
    const worker = await cluster.startWorker(workspace.id, ["--slots", "2", "--monitor", "0"]);
    const url = urlOf(worker);
    const until = (expected: object) =>
      vi.waitFor(async () => {
        expect({ ...(await readiness(url)), ...(await scrape(url)).values }).toMatchObject(
          expected,
        );
      }, PATIENT);

    const starting = cli("start", "quiz");
    await until({ status: 200, slots_busy: 2, "runs_total/answered": 0 });
    release();
    expect((await starting).status).toBe(0);
    const { text, values } = await scrape(url);
    expect(values).toMatchObject({
      slots_busy: 0,
      run_seconds: 8,
      "runs_total/answered": 8,
      "model_calls_total/run": 8,
      "grades_total/pass": 4,
      "grades_total/fail": 4,
    });
    const { usd } = await (await workspace.store()).spending();
    expect(values["spend_dollars_total/run"]).toBeCloseTo(usd, 9);
    expect(text).not.toMatch(new RegExp(`quiz|question|${cluster.postgres.password}`));

    await cluster.postgres.stop();
    await until({ status: 503, store: false, temporal: true });
    await cluster.postgres.start();
    await until({ status: 200 });

    answer = hold();
    const running = cli("run", "quiz", "--provisional", "--rounds", "2");
    await until({ slots_busy: 2 });
    worker.child.kill("SIGTERM");
    await until({ status: 503, state: "draining", slots_busy: 2 });
    release();
    expect(await worker.ended).toBe(0);
    const next = await cluster.startWorker(workspace.id, ["--monitor", "0"]);
    expect((await running).status).toBe(0);

    // Questions to services that are gone are still open when the worker ends.
    await Promise.all([cluster.stopTemporal(), cluster.postgres.stop()]);
    expect(await readiness(urlOf(next))).toMatchObject({
      status: 503,
      store: false,
      temporal: false,
    });
    next.child.kill("SIGTERM");
    expect(await next.ended).toBe(0);
  },
);
