import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSqliteStore } from "../../core/store/sqlite-store.ts";
import { ingestLog, storedLog } from "../../core/traces/storage/sources.ts";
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
  return { store, ids, ratio };
}

test.skipIf(!hasSharedData)("every agent log comes back byte for byte", async () => {
  const files = readdirSync(sharedData("agent-logs"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)));
  expect((await roundTrip(files)).ids.length).toBeGreaterThan(20);
});

test.skipIf(!hasSharedData)("tau-bench shrinks tenfold, and a part is read alone", async () => {
  const bytes = tauBench();
  const { store, ids, ratio } = await roundTrip([bytes]);
  expect(ratio).toBeGreaterThan(10);
  const chunks = vi.spyOn(store, "chunks");
  const part = await buffer((await storedLog(store, ids[0] ?? "")).read(3_000_000, 3_020_000));
  expect(part.equals(bytes.subarray(3_000_000, 3_020_000))).toBe(true);
  expect(chunks.mock.calls.flat(2).length).toBeLessThanOrEqual(2);
});

test.skipIf(!hasSharedData)("tau-bench as a file a trace comes back byte for byte", async () => {
  const traces = JSON.parse(tauBench().toString()) as unknown[];
  const { ids } = await roundTrip(traces.map((trace) => Buffer.from(JSON.stringify(trace))));
  expect(ids).toHaveLength(200);
});
