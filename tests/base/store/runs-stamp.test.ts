import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSqliteStore } from "../../../core/base/store/sqlite/sqlite-store.ts";
import { openSqlite } from "../../../core/base/system/sqlite.ts";
import { add, answer, slot } from "./runs.ts";

const MANY_RUNS = `
  WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 50000)
  INSERT INTO runs SELECT NULL, 'quiz', n, 'z', '', '', n, 'answered', 1, '', 0, NULL, NULL FROM numbers`;

test("a stamp that another thread reads ahead is the usual one, and moves with the next run", async () => {
  const folder = await mkdtemp(join(tmpdir(), "groundseal-stamp-"));
  const early = await openSqliteStore(folder, folder);
  const usual = await openSqliteStore(folder, folder);
  onTestFinished(async () => {
    await Promise.all([early.close(), usual.close()]);
    await rm(folder, { recursive: true });
  });
  openSqlite(join(folder, "store.db")).exec(MANY_RUNS).close();

  const stamp = await usual.runsStamp("quiz");
  const asked = [early.runsStamp("quiz", { ahead: true }), early.runsStamp("quiz")];
  expect(await Promise.all(asked)).toEqual([stamp, stamp]);
  await add(usual, [answer(slot("a"), "x")]);
  const later = await early.runsStamp("quiz", { ahead: true });
  expect(later).not.toBe(stamp);
  expect(later).toBe(await usual.runsStamp("quiz"));
});
