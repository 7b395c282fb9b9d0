import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSqliteStore } from "../../core/base/store/sqlite/sqlite-store.ts";
import { openSqlite } from "../../core/base/system/sqlite.ts";
import { ingestLog, storedLog } from "../../core/results/traces/storage/sources.ts";
import { openAfresh } from "../base/store/samples.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

const tauBench = () => readFileSync(sharedData("tau-bench/gpt-4o-airline.json"));

async function roundTrip(logs: Buffer[]) {
  const folder = mkdtempSync(join(tmpdir(), "traces-"));
  const open = () => openSqliteStore(folder, folder);
  await (await open()).close();
  const before = statSync(join(folder, "store.db")).size;
  const writer = await open();
  const ids = [];
  let stored = 0;
  for (const bytes of logs) {
    const log = {
      name: `${ids.length}.json`,
      size: bytes.length,
      read: () => Readable.from([bytes]),
    };
    const { source, bytesStored } = await ingestLog(writer, log, "messages");
    ids.push(source.id);
    stored += bytesStored;
  }
  await writer.close();
  expect(stored).toBe(statSync(join(folder, "store.db")).size - before);
  const store = await open();
  onTestFinished(() => store.close().then(() => rmSync(folder, { recursive: true })));
  const back = await Promise.all(
    ids.map(async (id) => buffer((await storedLog(store, id)).read())),
  );
  expect(logs.every((bytes, index) => back[index]?.equals(bytes))).toBe(true);
  const ratio = Buffer.concat(logs).length / stored;
  return { folder, ids, ratio };
}

/** Reads as a new command would, and gives the share of all chunks that it fetched. */
async function readAlone(folder: string, id = "", start?: number, end?: number) {
  const { store, read } = await openAfresh(folder);
  const chunks = vi.spyOn(store, "chunks");
  const bytes = await read(id, start, end);
  const database = openSqlite(join(folder, "store.db"), { readonly: true });
  const all = Number(database.prepare("SELECT count(*) FROM chunks").pluck().get());
  database.close();
  return { bytes, share: new Set(chunks.mock.calls.flat(2)).size / all };
}

test.skipIf(!hasSharedData)("every agent log comes back byte for byte", async () => {
  const files = readdirSync(sharedData("agent-logs"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)));
  expect((await roundTrip(files)).ids.length).toBeGreaterThan(20);
});

test.skipIf(!hasSharedData)("tau-bench shrinks tenfold, and a part is read alone", async () => {
  const bytes = tauBench();
  const { folder, ids, ratio } = await roundTrip([bytes]);
  expect(ratio).toBeGreaterThan(10);
  const part = await readAlone(folder, ids[0], 3_000_000, 3_020_000);
  expect(part.bytes.equals(bytes.subarray(3_000_000, 3_020_000))).toBe(true);
  expect(part.share).toBeLessThan(0.2);
});

test.skipIf(!hasSharedData)("so does tau-bench as 200 files, and one is read alone", async () => {
  const traces = JSON.parse(tauBench().toString()) as unknown[];
  const files = traces.map((trace) => Buffer.from(JSON.stringify(trace)));
  const { folder, ids, ratio } = await roundTrip(files);
  expect(ids).toHaveLength(200);
  expect(ratio).toBeGreaterThan(10);
  const last = await readAlone(folder, ids.at(-1));
  expect(JSON.parse(last.bytes.toString())).toEqual(traces.at(-1));
  expect(last.share).toBeLessThan(0.2);
});
