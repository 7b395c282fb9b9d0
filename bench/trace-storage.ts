import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { openSqliteStore } from "../core/base/store/sqlite/sqlite-store.ts";
import { sha256 } from "../core/base/system/hash.ts";
import { packageFile } from "../core/base/system/package-files.ts";
import { openSqlite } from "../core/base/system/sqlite.ts";
import { storedLog } from "../core/results/traces/storage/sources.ts";
import { STATE_FOLDER } from "../core/base/workspace/workspace.ts";
import type { Hash } from "../schemas/primitives.ts";
import { say, type Benchmark, type Figure } from "./benchmark.ts";
import { timed } from "./measure.ts";
import { emptyWorkspace } from "./workspace.ts";

const TAU_BENCH = packageFile("..", "shared", "data", "tau-bench", "gpt-4o-airline.json");

type Range = [start?: number, end?: number];

export const traceStorage: Benchmark = {
  description: "how small tau-bench's 200 airline traces become, and how much is read for one",
  async run(folder) {
    if (!existsSync(TAU_BENCH)) {
      say(`Skipping: ${TAU_BENCH} is absent.`);
      return [];
    }
    const whole = await readFile(TAU_BENCH);
    const traces = JSON.parse(whole.toString()) as unknown[];
    const apart = traces.map((trace) => Buffer.from(JSON.stringify(trace)));
    return [
      ...(await measure(folder, "1 file", [whole], [3_000_000, 3_020_000])),
      ...(await measure(folder, `${apart.length} files`, apart, [])),
    ];
  },
};

/** Ingests the logs, and reads `range` of the last one back. */
async function measure(
  parent: string,
  name: string,
  logs: Buffer[],
  range: Range,
): Promise<Figure[]> {
  const { root, groundseal } = await emptyWorkspace(join(parent, name));
  const logFolder = join(parent, name, "logs");
  await mkdir(logFolder);
  for (const [index, log] of logs.entries())
    await writeFile(join(logFolder, `${String(index).padStart(3, "0")}.json`), log);
  const { stdout } = timed(groundseal("traces", "ingest", logFolder, "--json"));
  const { bytesIn, bytesStored } = JSON.parse(stdout) as { bytesIn: number; bytesStored: number };
  assert.equal(bytesIn, Buffer.concat(logs).length);

  const state = join(root, STATE_FOLDER);
  const share = (await chunksRead(state, logs.at(-1), range)) / chunksStored(state);
  return [
    { name: `${name}: smaller by`, value: bytesIn / bytesStored, unit: "×", atLeast: 10 },
    { name: `${name}: chunks read for one trace`, value: 100 * share, unit: "%" },
  ];
}

/** Another process stored the log, so this one has to fetch its dictionary too. */
async function chunksRead(state: string, log: Buffer | undefined, range: Range): Promise<number> {
  assert(log);
  const store = await openSqliteStore(state, state);
  const fetched = new Set<Hash>();
  const chunks: typeof store.chunks = (hashes) => {
    for (const hash of hashes) fetched.add(hash);
    return store.chunks(hashes);
  };
  try {
    const stored = await storedLog({ ...store, chunks }, sha256(log));
    assert.deepEqual(await buffer(stored.read(...range)), log.subarray(...range));
    return fetched.size;
  } finally {
    await store.close();
  }
}

function chunksStored(state: string): number {
  const database = openSqlite(join(state, "store.db"), { readonly: true });
  try {
    return Number(database.prepare("SELECT count(*) FROM chunks").pluck().get());
  } finally {
    database.close();
  }
}
