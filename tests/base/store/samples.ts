import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { onTestFinished, vi } from "vitest";
import { makeRun } from "../../../core/running/runs/identity.ts";
import * as zstd from "../../../core/base/store/packing/zstd.ts";
import type { Store } from "../../../core/base/store/store.ts";
import { openSqlite } from "../../../core/base/system/sqlite.ts";
import type { RunAccount } from "../../../schemas/run.ts";

export const digest = (content: string | Buffer) =>
  createHash("sha256").update(content).digest("hex");

/** About 50 bytes a line, and no two alike. */
export function events(host: string, lines: number): string {
  const line = (n: number) => `${host}: event ${n} was read, and nothing came of it.\n`;
  return Array.from({ length: lines }, (_, n) => line(n)).join("");
}

export function logOf(name: string, text: string) {
  const bytes = Buffer.from(text);
  return { name, size: bytes.length, read: () => Readable.from([bytes]) };
}

export function accountOf(result: string): RunAccount {
  const step = { kind: "tool", at: 0, seconds: 1, tool: "search", input: {}, result } as const;
  return { version: 1, steps: [step] };
}

export function runOf(round: number, output: string) {
  const slot = { caseId: "c1", taskHash: digest("task"), variantHash: digest("variant"), round };
  return makeRun(slot, { outcome: "answered", output });
}

export function addRun(store: Store, round: number, output: string, account?: RunAccount) {
  return store.addRuns("quiz", (writer) => writer.addRun(runOf(round, output), account));
}

export function storeFolder() {
  const folder = mkdtempSync(join(tmpdir(), "groundseal-store-"));
  const database = openSqlite(join(folder, "store.db"));
  onTestFinished(() => {
    database.close();
    rmSync(folder, { recursive: true });
  });
  const count = (table: string) => database.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
  return { database, count, open: () => openAfresh(folder) };
}

/** As the next command would: with no dictionary in memory. */
export async function openAfresh(folder: string) {
  vi.resetModules();
  // The library breaks if it is started twice in a process.
  vi.doMock("../../../core/base/store/packing/zstd.ts", () => zstd);
  const { openSqliteStore } = await import("../../../core/base/store/sqlite/sqlite-store.ts");
  const { ingestLog, storedLog } = await import("../../../core/results/traces/storage/sources.ts");
  const store = await openSqliteStore(folder, folder);
  onTestFinished(store.close);
  return {
    store,
    ingest: async (log: Parameters<typeof ingestLog>[1]) => ingestLog(store, log, "messages"),
    async read(id: string, start?: number, end?: number) {
      const pieces = [];
      for await (const piece of (await storedLog(store, id)).read(start, end)) pieces.push(piece);
      return Buffer.concat(pieces);
    },
  };
}
