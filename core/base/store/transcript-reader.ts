import type { RunAccount } from "../../../schemas/run.ts";
import { inBatchesOfBytes, TRANSCRIPT_BYTES } from "./inventory.ts";
import type { Store } from "./store.ts";

/** For reading these runs' transcripts in turn. It fetches as many at once as fit in memory. */
export async function transcriptReader(
  store: Store,
  serials: readonly number[],
): Promise<(serial: number) => Promise<RunAccount | undefined>> {
  if (serials.length === 0) return () => Promise.resolve(undefined);
  const rows = await store.tables.select<{ serial: number; bytes: number }>(
    `SELECT serial, ${TRANSCRIPT_BYTES} AS bytes FROM transcripts WHERE serial = ANY($1)`,
    [serials],
  );
  const sizes = new Map(rows.map((row) => [row.serial, row]));
  const batchOf = new Map<number, number[]>();
  for (const sized of inBatchesOfBytes(serials.flatMap((serial) => sizes.get(serial) ?? []))) {
    const batch = sized.map(({ serial }) => serial);
    for (const serial of batch) batchOf.set(serial, batch);
  }
  let held = new Map<number, RunAccount>();
  return async (serial) => {
    const batch = batchOf.get(serial);
    if (batch && !held.has(serial)) held = await store.transcripts(batch);
    return held.get(serial);
  };
}
