import { sum } from "../../system/collections.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { placeOf, type SlotRun } from "../slots.ts";
import type { Cancellations, Claim, Spending, WorkStore } from "../work-store.ts";
import { batchedChunks } from "./batched-chunks.ts";
import type { Database } from "./database.ts";
import { insertRuns, packRun, runsLock, SLOT_RUN_COLUMNS } from "./run-inserts.ts";

const IN_SLOT =
  "dataset = $1 AND case_id = $2 AND task_hash = $3 AND variant_hash = $4 AND round = $5";
const END_CLAIM = "DELETE FROM claims WHERE id = $1";

/** Leases run on the database's clock, so workers' clocks need not agree. */
const fromNow = (milliseconds: string): string =>
  `clock_timestamp() + ${milliseconds}::float8 * interval '1 millisecond'`;

export function postgresWork(database: Database, chunks: ChunkStore): WorkStore {
  return { ...claims(database, chunks), ...spending(database), ...cancellations(database) };
}

function claims(
  database: Database,
  chunks: ChunkStore,
): Pick<WorkStore, "claim" | "renewClaims" | "lapsedClaims" | "settleClaim" | "countOutcomes"> {
  return {
    claim: (claim, { worker, milliseconds }) =>
      database.transact(async (connection) => {
        // The claim first: inserting waits for a holder who is settling, whose run then shows.
        const added = await connection.rows(
          `INSERT INTO claims VALUES ($6, $1, $2, $3, $4, $5, $7, ${fromNow("$8")})
           ON CONFLICT DO NOTHING RETURNING id`,
          [...slotOf(claim), claim.id, worker, milliseconds],
        );
        const sql = `SELECT FROM runs WHERE ${IN_SLOT} AND counted`;
        const isFilled = (await connection.rows(sql, slotOf(claim))).length > 0;
        if (!isFilled) return added.length > 0 ? "claimed" : "held";
        if (added.length > 0) await connection.run(END_CLAIM, [claim.id]);
        return "filled";
      }),
    renewClaims: ({ worker, milliseconds }) =>
      database.write(`UPDATE claims SET expires_at = ${fromNow("$2")} WHERE worker = $1`, [
        worker,
        milliseconds,
      ]),
    async lapsedClaims(worker) {
      const rows = await database.rows<Claim & { costUsd: number | null }>(
        `SELECT id, dataset, case_id AS "caseId", task_hash AS "taskHash",
                variant_hash AS "variantHash", round, cost_usd AS "costUsd"
         FROM claims WHERE expires_at < clock_timestamp() AND worker <> $1 ORDER BY expires_at`,
        [worker],
      );
      return rows.map((claim) => ({ ...claim, costUsd: claim.costUsd ?? undefined }));
    },
    async settleClaim({ id, dataset }, run, account) {
      const batched = batchedChunks(chunks);
      const packed = await packRun(batched, run, account);
      await batched.flush();
      await database.transact(
        async (connection) => {
          const sql = `SELECT ${SLOT_RUN_COLUMNS} FROM runs WHERE ${IN_SLOT}`;
          const earlier = await connection.rows<SlotRun>(sql, slotOf({ ...run, dataset }));
          const place = placeOf(run, earlier);
          if (place !== "stored")
            await insertRuns(connection, dataset, [{ ...packed, counted: place === "counted" }]);
          await connection.run(END_CLAIM, [id]);
        },
        { lock: runsLock(dataset) },
      );
    },
    async countOutcomes(dataset) {
      const [row] = await database.rows<{ counted: number; faults: number }>(
        `SELECT count(*) FILTER (WHERE counted) AS counted,
                count(*) FILTER (WHERE outcome = 'harness-fault') AS faults
         FROM runs WHERE dataset = $1`,
        [dataset],
      );
      return row ?? { counted: 0, faults: 0 };
    },
  };
}

function slotOf({ dataset, caseId, taskHash, variantHash, round }: Claim): unknown[] {
  return [dataset, caseId, taskHash, variantHash, round];
}

function spending(database: Database): Pick<WorkStore, "charge" | "spending"> {
  return {
    charge: ({ dataset, purpose, usd, claim }) =>
      database.transact(async (connection) => {
        if (claim !== undefined && usd !== undefined) {
          const sql = "UPDATE claims SET cost_usd = coalesce(cost_usd, 0) + $2 WHERE id = $1";
          await connection.run(sql, [claim, usd]);
        }
        await connection.run(
          `INSERT INTO spending VALUES ($1, $2, '', $3, $4)
           ON CONFLICT (dataset, purpose, origin) DO UPDATE SET usd = spending.usd + excluded.usd,
             unpriced_calls = spending.unpriced_calls + excluded.unpriced_calls`,
          [dataset, purpose, usd ?? 0, Number(usd === undefined)],
        );
      }),
    async spending(part) {
      const rows = await database.rows<Spending>(
        `SELECT usd, unpriced_calls AS "unpricedCalls" FROM spending
         WHERE $1::text IS NULL OR (dataset = $1 AND purpose = $2) ORDER BY dataset, purpose, origin`,
        [part?.dataset, part?.purpose],
      );
      return {
        usd: sum(rows.map(({ usd }) => usd)),
        unpricedCalls: sum(rows.map(({ unpricedCalls }) => unpricedCalls)),
      };
    },
  };
}

function cancellations(
  database: Database,
): Pick<WorkStore, "cancellations" | "cancel" | "liftCancellation"> {
  return {
    async cancellations(dataset) {
      const sql = `SELECT count, in_force AS "inForce" FROM cancellations WHERE dataset = $1`;
      return (
        (await database.rows<Cancellations>(sql, [dataset]))[0] ?? { count: 0, inForce: false }
      );
    },
    cancel: (dataset) =>
      database.write(
        `INSERT INTO cancellations VALUES ($1, 1, true)
         ON CONFLICT (dataset) DO UPDATE SET count = cancellations.count + 1, in_force = true`,
        [dataset],
      ),
    liftCancellation: (dataset) =>
      database.write("UPDATE cancellations SET in_force = false WHERE dataset = $1", [dataset]),
  };
}
