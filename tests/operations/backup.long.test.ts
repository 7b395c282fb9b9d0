// Runs the scripts of docs/operations.md as they are written.
import { spawnSync } from "node:child_process";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { packageFile } from "../../core/base/system/package-files.ts";
import { pinnedQuiz } from "../support/pipeline.ts";
import { hasPostgres, startPostgres } from "../support/postgres.ts";
import { run, type TemporaryWorkspace } from "../support/workspace.ts";

const has = (program: string) => spawnSync(program, ["--version"]).status === 0;

async function runScript({ root, folder, env }: TemporaryWorkspace, containing: string) {
  const page = await readFile(packageFile("docs", "operations.md"), "utf8");
  const script = page.match(/(?<=```sh\n)[^`]+/g)?.find((block) => block.includes(containing));
  const command = `groundseal() { "${process.execPath}" "${packageFile("dist", "cli.js")}" "$@"; }`;
  const { status, stdout, stderr } = await run("sh", ["-euc", `${command}\n${script}`], {
    cwd: root,
    env: { ...env, BACKUP: join(folder, "my backup") },
  });
  expect(status, stdout + stderr).toBe(0);
}

async function expectRestored({ cli }: TemporaryWorkspace) {
  expect((await cli("grade", "quiz", "--json")).json).toMatchObject({ runs: 8, reused: 8 });
}

test.skipIf(!has("sqlite3"))(
  "a local store comes back from a backup",
  { timeout: 300_000 },
  async () => {
    const place = await pinnedQuiz();
    // The store is open, so its latest commits are still in the write-ahead log.
    await runScript(place, "sqlite3");
    await place.workspace.close();
    await rm(place.workspace.stateFolder, { recursive: true });
    await runScript(place, "store.db-wal");
    await expectRestored(place);
  },
);

test.skipIf(!hasPostgres || !has("pg_dump"))(
  "a shared store comes back from a dump, and takes more runs",
  { timeout: 300_000 },
  async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.cleanup);
    vi.stubEnv("GROUNDSEAL_STORE_URL", postgres.url);
    onTestFinished(() => void vi.unstubAllEnvs());
    const place = await pinnedQuiz();
    await runScript(place, "pg_dump");
    place.env.GROUNDSEAL_STORE_URL = await postgres.newDatabase();
    await runScript(place, "pg_restore");
    await expectRestored(place);

    const file = await place.write("../more.csv", "case,variant,output\nn1,gamma,yes\n");
    const { json } = await place.cli("import", "runs", file, "--dataset", "quiz", "--json");
    expect(json).toMatchObject({ imported: 1 });
  },
);
