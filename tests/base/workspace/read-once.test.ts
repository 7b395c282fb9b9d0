import { expect, test } from "vitest";
import { readingOnce } from "../../../core/base/workspace/read-once.ts";
import { readSettings } from "../../../core/base/workspace/settings.ts";
import { withDatasetLock, writeWorkspaceFile } from "../../../core/base/workspace/workspace.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

test("an operation keeps what it read, until it writes or takes the lock", async () => {
  const { workspace, write } = await temporaryWorkspace();
  const context = readingOnce(workspace);
  const concurrency = async (view = context) => (await readSettings(view)).concurrency;
  await write("groundseal.yaml", "concurrency: 1\n");
  expect(await concurrency()).toBe(1);

  await write("groundseal.yaml", "concurrency: 2\n");
  expect(await concurrency()).toBe(1);
  expect(await concurrency(workspace)).toBe(2);
  expect(await concurrency(readingOnce(workspace))).toBe(2);
  expect(await withDatasetLock(context, "quiz", concurrency)).toBe(2);

  await writeWorkspaceFile(context, "groundseal.yaml", "concurrency: 3\n");
  expect(await concurrency()).toBe(3);
});
