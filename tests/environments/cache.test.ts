import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, stat, truncate, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, test, vi } from "vitest";
import { cached } from "../../core/environments/duckdb/cache/cache.ts";
import { lockFileOf } from "../../core/environments/duckdb/cache/expiry.ts";
import { requireResult } from "../../core/environments/evidence/query.ts";
import { withLock } from "../../core/base/system/file-lock.ts";
import { LOADED_VERSION } from "../../schemas/loaded-evidence.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { jsonLines, sharedLab } from "./evidence-workspace.ts";

const DAY = 86_400_000;
const lab = sharedLab();

test("a cached table that is edited, cut short or deleted is rebuilt, even under an open view", async () => {
  const events = [{ user: "mallory" }];
  const { place, view } = await lab({ files: { "evidence/a.ndjson": jsonLines(...events) } });
  const opened = await view();
  const root = join(place.root, ".groundseal/evidence");
  const [key = ""] = (await readdir(root)).filter((name) => name !== "locks");
  const file = join(root, key, "rows.duckdb");
  async function edit() {
    const copy = join(place.folder, "edited.duckdb");
    await writeFile(copy, await readFile(file));
    const instance = await DuckDBInstance.create(copy);
    const connection = await instance.connect();
    await connection.run("UPDATE segment_0 SET c0 = 'alice'; CHECKPOINT");
    connection.closeSync();
    instance.closeSync();
    await writeFile(file, await readFile(copy));
  }
  for (const damage of [edit, () => truncate(file, 5000), () => rm(root, { recursive: true })]) {
    await damage();
    expect((await requireResult(opened, "FROM events")).rows).toEqual(events);
    expect((await readFile(file)).includes("mallory")).toBe(true);
  }
});

async function emptyCache() {
  const root = join((await temporaryWorkspace()).folder, "cache");
  const build = vi.fn(async (database: string) => {
    await writeFile(database, "rows");
    return { version: LOADED_VERSION, columns: [], segments: [{ name: "a", rows: 1, latest: 9 }] };
  });
  return { root, build };
}

/** The cache as a process finds it that has checked nothing yet. */
async function inNewProcess() {
  vi.resetModules();
  return (await import("../../core/environments/duckdb/cache/cache.ts")).cached;
}

async function editContents(database: string) {
  const file = join(dirname(database), "contents.json");
  await writeFile(file, (await readFile(file, "utf8")).replace('"latest":9', '"latest":1'));
}

test.each([
  ["untouched", 1, () => Promise.resolve()],
  ["with other bytes of the same length", 2, (database: string) => writeFile(database, "rowz")],
  ["with other times in its description", 2, editContents],
  ["with a log beside it", 2, (database: string) => writeFile(`${database}.wal`, "edits")],
])("an entry that a new process finds %s is built %i time(s)", async (_, builds, damage) => {
  const { root, build } = await emptyCache();
  await damage((await cached(root, {}, build)).database);
  const { database, segments } = await (await inNewProcess())(root, {}, build);
  expect(build).toHaveBeenCalledTimes(builds);
  expect([await readFile(database, "utf8"), segments[0]?.latest]).toEqual(["rows", 9]);
});

test("a build drops what was unused for two weeks, unless it is locked or used again", async () => {
  const { root, build } = await emptyCache();
  async function age(folder: string, days: number) {
    const then = new Date((await stat(folder)).mtimeMs - days * DAY);
    await utimes(folder, then, then);
    return folder;
  }
  const entry = async (name: string, days: number) =>
    age(dirname((await cached(root, { name }, build)).database), days);
  const old = await entry("old", 15);
  const recent = await entry("recent", 13);
  const reused = await entry("reused", 15);
  const locked = await entry("locked", 15);
  await mkdir(`${old}.partial`);
  const abandoned = await age(`${old}.partial`, 15);

  const later = await inNewProcess();
  await later(root, { name: "reused" }, build);
  await withLock(lockFileOf(root, locked.slice(-64)), () => later(root, { name: "new" }, build));
  expect([old, abandoned, recent, reused, locked].filter(existsSync)).toEqual([
    recent,
    reused,
    locked,
  ]);
});
