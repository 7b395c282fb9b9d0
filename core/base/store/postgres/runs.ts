import { unique } from "../../system/collections.ts";
import type { ChunkStore } from "../chunk-store.ts";
import {
  chunksOfText,
  unpackOutputs,
  unpackTranscripts,
  type TextRow,
} from "../packing/run-texts.ts";
import { summariser, SUMMARY_COLUMNS, type SummaryRow } from "../run-rows.ts";
import type { Store } from "../store.ts";
import { readingAhead } from "./batched-chunks.ts";
import type { Database } from "./database.ts";

const SUPERSEDED = "(SELECT hash FROM variants WHERE dataset = $1 AND superseded)";

export function postgresRuns(
  database: Database,
  chunks: ChunkStore,
): Pick<Store, "runsOf" | "countRuns" | "hasRuns" | "countRunsByCase" | "outputs" | "transcripts"> {
  const summarise = summariser();

  async function texts(sql: string, serials: readonly number[]): Promise<[ChunkStore, TextRow[]]> {
    const found = await database.tuples<[number, string, Buffer | null]>(
      `${sql} WHERE serial = ANY($1) ORDER BY serial`,
      [serials],
    );
    const rows = found.map(([serial, text, packed]): TextRow => [serial, packed ?? text]);
    const upcoming = rows.flatMap(([, stored]) => chunksOfText(stored).map(({ hash }) => hash));
    return [readingAhead(chunks, unique(upcoming)), rows];
  }

  return {
    async runsOf(dataset, tasks, states) {
      // The inner ORDER BY holds the planner to the index, also before it has any statistics.
      const rows = await database.tuples<SummaryRow>(
        `SELECT run.*, place - 1
         FROM unnest($2::text[], $3::text[]) WITH ORDINALITY AS task (case_id, hash, place),
         LATERAL (
           SELECT ${SUMMARY_COLUMNS} FROM runs
           WHERE dataset = $1 AND case_id = task.case_id AND task_hash = task.hash
           ORDER BY variant_hash, round
         ) AS run
         WHERE coalesce(variant_hash = ANY($4), variant_hash NOT IN ${SUPERSEDED})
         ORDER BY place, variant_hash, round, serial`,
        [dataset, tasks.map(({ caseId }) => caseId), tasks.map(({ taskHash }) => taskHash), states],
      );
      return rows.flatMap((row) => {
        const task = tasks[Number(row.at(-1))];
        return task ? summarise(task, row) : [];
      });
    },
    async countRuns(dataset) {
      const sql = "SELECT count(*) FROM runs WHERE dataset = $1";
      return (await database.tuples<[number]>(sql, [dataset]))[0]?.[0] ?? 0;
    },
    async hasRuns(dataset, caseIds) {
      const sql = "SELECT FROM runs WHERE dataset = $1 AND case_id = ANY($2) AND counted LIMIT 1";
      return (await database.rows(sql, [dataset, caseIds])).length > 0;
    },
    countRunsByCase: async (dataset, caseIds, states) =>
      new Map(
        await database.tuples<[string, number]>(
          `SELECT case_id, count(*) FILTER (WHERE counted) FROM runs
           WHERE dataset = $1 AND case_id = ANY($2)
             AND coalesce(variant_hash = ANY($3), variant_hash NOT IN ${SUPERSEDED})
           GROUP BY case_id ORDER BY case_id`,
          [dataset, caseIds, states],
        ),
      ),
    outputs: async (serials) =>
      unpackOutputs(...(await texts("SELECT serial, output, packed FROM outputs", serials))),
    transcripts: async (serials) =>
      unpackTranscripts(
        ...(await texts("SELECT serial, account, packed FROM transcripts", serials)),
      ),
  };
}
