// A fixture holds what an earlier groundseal wrote. Never make it anew: add one for a new format.
import { expect, test } from "vitest";
import { listDisputes } from "../../core/audit/disputes/list-disputes.ts";
import { grade } from "../../core/grading/grades/grade.ts";
import { findKeptSnapshot } from "../../core/dataset/integrity/snapshot.ts";
import { verifyDataset } from "../../core/grading/loading/verify-dataset.ts";
import { readRecords } from "../../core/base/records/statements.ts";
import { report } from "../../core/results/scores/score.ts";
import { datasetStatus } from "../../core/pipeline/standing/status.ts";
import { readSettings } from "../../core/base/workspace/settings.ts";
import { openFixture } from "./open-fixture.ts";

const hash = "0e560b101f2d2933246791736f83cb4e5cb6d53947e9c9c280aa84ea623d2231";

test("a workspace and store of format 1 open whole, and nothing is audited again", async () => {
  const workspace = await openFixture("formats-1");
  expect((await readSettings(workspace)).version).toBe(1);
  expect(await verifyDataset(workspace, "quiz")).toMatchObject({ ok: true, hash, version: 1 });

  // The resolution is by an auditor who has retired since.
  const { statements, problems } = await readRecords(workspace, "quiz");
  expect(problems).toEqual([]);
  expect(statements.map(({ kind }) => kind).join(" ")).toBe(
    "rejection plan resolution certificate certificate pin",
  );
  expect((await listDisputes(workspace, "quiz", { all: true, case: "s1" })).disputes).toMatchObject(
    [{ resolutions: [{ action: "correct", value: "no", signer: "auditor@example.com" }] }],
  );
  expect(await datasetStatus(workspace, "quiz")).toMatchObject({
    stage: "pinned",
    awaitsPush: true,
    environments: [{ needsAudit: false }, { needsAudit: false }],
  });

  expect((await findKeptSnapshot(await workspace.store(), "quiz", hash))?.hash).toBe(hash);
  // Its check has been mended since, so each run is graded once more.
  expect(await grade(workspace, "quiz", {})).toMatchObject({ graded: 8, flips: [] });
  expect(await grade(workspace, "quiz", {})).toMatchObject({ graded: 0, reused: 8, flips: [] });
  expect((await report(workspace, "quiz", {})).variants).toMatchObject([
    { name: "alpha", family: "first", runs: 4, passed: 4 },
    { name: "beta", family: "second", runs: 4, passed: 3 },
  ]);
});
