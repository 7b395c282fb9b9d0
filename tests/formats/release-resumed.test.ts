// What a user of release 0.1 does after upgrading, through the library alone.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSqlite } from "../../core/base/system/sqlite.ts";
import * as groundseal from "../../index.ts";
import { startModelServer } from "../support/model-server.ts";
import { openFixture } from "./open-fixture.ts";
import { models } from "./release-journey.ts";

/** As the fixture's store and signed records have them. */
const HASHES = {
  tasks: {
    leak: "8b232f970392eb4b6c98805585392f022ddfa792d241f1566653845fa3c1c7be",
    dump: "c0e002eea6bb925a29874e6a2b866eda6c2ef8f98da152c1092688cda5450d74",
  },
  environments: {
    desk: "0e5afd63597fdf94fdefb75f39dc3bfb2c02548a6c4d2dde43a2f54808a59105",
    lab: "fb673df93da53ae2352abce562234263b062810eaecf52c01e19a3d7906823ad",
  },
  judgePin: "bc6eaf8975e50b42f30a8aff650c8a6ea8de63296974c66b4ed38ad167ebcfb5",
};

/** The workspace with its models in reach, so that any call would succeed, and be seen. */
async function upgraded() {
  const [workspace, server] = await Promise.all([
    openFixture("release-0.1"),
    startModelServer(models),
  ]);
  onTestFinished(server.close);
  const file = join(workspace.root, "groundseal.yaml");
  await writeFile(file, (await readFile(file, "utf8")).replace(/http:\S+/g, server.url));
  const pipeline = groundseal.openPipeline(workspace);
  onTestFinished(pipeline.close);
  const database = openSqlite(join(workspace.root, ".groundseal/store.db"));
  onTestFinished(() => void database.close());
  return { workspace, server, pipeline, database };
}

test("its tasks, environments and judge have the hashes that they had", async () => {
  const workspace = await openFixture("release-0.1", { withStore: false });
  const { environments } = await groundseal.openDataset(workspace, "soc");
  const cases = environments.flatMap((environment) => environment.cases);
  expect({
    tasks: Object.fromEntries(cases.map(({ caseId, taskHash }) => [caseId, taskHash])),
    environments: Object.fromEntries(environments.map(({ name, hash }) => [name, hash])),
    judgePin: (await groundseal.loadJudge(workspace, "strict")).pin,
  }).toEqual(HASHES);
});

test("starting, running and grading make no run, verdict or model call again", async () => {
  const { workspace, server, pipeline, database } = await upgraded();
  const stored = () =>
    [
      "SELECT serial, id, task_hash, variant_hash, counted FROM runs ORDER BY 1",
      "SELECT serial, criterion_key, revision, grade FROM grades ORDER BY 1, 2, 3",
    ].map((sql) => database.prepare(sql).all());
  const before = stored();
  expect(before.map((rows) => rows.length)).toEqual([4, 8]);

  expect(await pipeline.start("soc")).toMatchObject({ stage: "pinned" });
  await pipeline.run("soc");
  await groundseal.grade(workspace, "soc", { fresh: true, fetchVerdicts: pipeline.fetchVerdicts });
  const [runs, grades] = stored();
  expect(runs).toEqual(before[0]);
  // A check that was mended since adds its grade beside the old one, and here the two agree.
  expect(grades).toEqual(expect.arrayContaining(before[1]!));
  const decided = (rows: unknown[]) =>
    new Set((rows as { serial: number; grade: string }[]).map((row) => row.serial + row.grade));
  expect(decided(grades!)).toEqual(decided(before[1]!));
  expect(server.requests).toEqual([]);

  await groundseal.tryCase(workspace, "soc", { case: "leak", variant: "beta" });
  expect(server.requests).not.toEqual([]);
});

test("a judge's stored replies are found again, when their grades were not yet written", async () => {
  const { workspace, server, pipeline, database } = await upgraded();
  database.exec("DELETE FROM grades");
  await groundseal.grade(workspace, "soc", { fetchVerdicts: pipeline.fetchVerdicts });
  const { variants } = await groundseal.report(workspace, "soc", {});
  expect(variants).toMatchObject([{ passed: 1 }, { passed: 1 }]);
  expect(server.requests).toEqual([]);
});
