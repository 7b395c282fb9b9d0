import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { packageFile } from "../../core/base/system/package-files.ts";
import { openSqlite } from "../../core/base/system/sqlite.ts";
import { openWorkspace } from "../../core/base/workspace/workspace.ts";
import { temporaryWorkspace } from "../support/workspace.ts";

/** A copy of a fixture's workspace: with its local store, or as a fresh clone has it. */
export async function openFixture(name: string, { withStore = true } = {}) {
  const fixture = packageFile("tests", "fixtures", name);
  const { root } = await temporaryWorkspace();
  await cp(join(fixture, "workspace"), root, { recursive: true });
  if (withStore) {
    await cp(join(fixture, "state"), join(root, ".groundseal"), { recursive: true });
    const sql = await readFile(join(fixture, "store.sql"), "utf8");
    const database = openSqlite(join(root, ".groundseal/store.db"));
    database.exec(`PRAGMA foreign_keys = OFF;${sql}`).close();
  }
  const workspace = await openWorkspace(root);
  onTestFinished(workspace.close);
  return workspace;
}
