import { sum } from "../../system/collections.ts";
import type { Claim, Spending, WorkStore } from "../work-store.ts";
import type { Database } from "./database.ts";

export const IN_SLOT =
  "dataset = $1 AND case_id = $2 AND task_hash = $3 AND variant_hash = $4 AND round = $5";
export const END_CLAIM = "DELETE FROM claims WHERE id = $1";

export function workQueries(database: Database): Omit<WorkStore, "settleClaim"> {
  return { ...claims(database), ...spending(database), ...cancellations(database) };
}

function claims(
  database: Database,
): Pick<WorkStore, "claim" | "renewClaims" | "lapsedClaims" | "claimedDatasets" | "countOutcomes"> {
  const { fromNow } = database.dialect;
  return {
    claim: (claim, { worker, milliseconds }) =>
      database.transact(async (connection) => {
        // The claim first: inserting waits for a holder who is settling, whose run then shows.
        const added = await connection.rows(
          `INSERT INTO claims VALUES ($6, $1, $2, $3, $4, $5, $7, ${fromNow("$8")}, NULL)
           ON CONFLICT DO NOTHING RETURNING id`,
          [...slotOf(claim), claim.id, worker, milliseconds],
        );
        const sql = `SELECT 1 FROM runs WHERE ${IN_SLOT} AND counted`;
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
         FROM claims WHERE expires_at < ${fromNow("0")} AND worker <> $1 ORDER BY expires_at`,
        [worker],
      );
      return rows.map((claim) => ({ ...claim, costUsd: claim.costUsd ?? undefined }));
    },
    async claimedDatasets() {
      const sql = `SELECT DISTINCT dataset FROM claims WHERE expires_at >= ${fromNow("0")}`;
      return (await database.rows<{ dataset: string }>(sql)).map(({ dataset }) => dataset);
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

export function slotOf({ dataset, caseId, taskHash, variantHash, round }: Claim): unknown[] {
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
          `${database.dialect.insertSpending} DO UPDATE SET usd = spending.usd + excluded.usd,
             unpriced_calls = spending.unpriced_calls + excluded.unpriced_calls`,
          [dataset, purpose, usd ?? 0, Number(usd === undefined)],
        );
      }),
    async spending(part) {
      const rows = await database.rows<Spending>(
        `SELECT usd, unpriced_calls AS "unpricedCalls" FROM spending
         ${part ? "WHERE dataset = $1 AND purpose = $2" : ""} ORDER BY dataset, purpose, usd`,
        part && [part.dataset, part.purpose],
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
      const [row] = await database.rows<{ count: number; inForce: unknown }>(sql, [dataset]);
      return { count: row?.count ?? 0, inForce: Boolean(row?.inForce) };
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
