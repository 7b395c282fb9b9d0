import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Snapshot } from "../../../dataset/integrity/snapshot.ts";
import { stageFile } from "../../duckdb/stage.ts";
import { openSource } from "./open-source.ts";
import { packTable, type PackedTable, type TableContents } from "./pack-table.ts";
import type { Source } from "./source.ts";
import type { ReadOptions } from "../../../base/rows/text-file.ts";

export interface TableFiles extends Omit<TableContents, "sources"> {
  /** Paths in the dataset. */
  files: readonly string[];
  encoding?: string;
}

/** Reads and checks tables from a snapshot's files. They last as long as `work` does. */
export async function withPackedTables<Result>(
  snapshot: Snapshot,
  tables: TableFiles[],
  work: (packed: PackedTable[]) => Promise<Result>,
  onNote?: ReadOptions["onNote"],
): Promise<Result> {
  const scratch = await mkdtemp(join(tmpdir(), "groundseal-load-"));
  try {
    const packed: PackedTable[] = [];
    for (const table of tables) {
      const copies = await mkdtemp(join(scratch, "copies-"));
      const sources: Source[] = [];
      for (const [at, path] of table.files.entries()) {
        const staged = await stageFile(snapshot, path, join(copies, String(at)));
        sources.push(await openSource({ ...staged, encoding: table.encoding }, onNote));
      }
      packed.push(await packTable({ ...table, sources }, scratch));
      await rm(copies, { recursive: true });
    }
    return await work(packed);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
