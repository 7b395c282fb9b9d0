import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { listDisputes } from "../../core/audit/disputes.ts";
import { packageFile } from "../../core/base/system.ts";
import { openFixture } from "./open-fixture.ts";

test("version 2 of audit records still gives the scores that were computed from the runs", async () => {
  const workspace = await openFixture("audit-2", { withStore: false });
  const { environments, disputes } = await listDisputes(workspace, "quiz", { all: true });
  const computed = await readFile(packageFile("tests/fixtures/audit-2/disputes.json"), "utf8");
  expect(environments).toMatchObject([{ audit: "recorded" }]);
  expect(disputes).toMatchObject(JSON.parse(computed));
});
