/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import type { Database } from "better-sqlite3";
import type { Run, RunAccount } from "../../../schemas/run.ts";
import type { Claim, Spending, WorkStore } from "./work-store.ts";

export function sqliteWork(
  database: Database,
  transact: <Result>(work: () => Promise<Result>) => Promise<Result>,
  addRun: (dataset: string, run: Run, account: RunAccount) => Promise<void>,
): WorkStore {
  const isFilled = database.prepare<[Claim]>(
    `SELECT 1 FROM runs WHERE dataset = :dataset AND case_id = :caseId
     AND variant_hash = :variantHash AND round = :round AND task_hash = :taskHash AND counted`,
  );
  const addClaim = database.prepare<[Claim & { worker: string; expiresAt: number }]>(
    `INSERT OR IGNORE INTO claims
     VALUES (:id, :dataset, :caseId, :taskHash, :variantHash, :round, :worker, :expiresAt, NULL)`,
  );
  const renew = database.prepare("UPDATE claims SET expires_at = ? WHERE worker = ?");
  const lapsed = database.prepare<[number, string], Claim & { costUsd: number | null }>(
    `SELECT id, dataset, case_id AS caseId, task_hash AS taskHash, variant_hash AS variantHash,
            round, cost_usd AS costUsd
     FROM claims WHERE expires_at < ? AND worker <> ?`,
  );
  const endClaim = database.prepare("DELETE FROM claims WHERE id = ?");
  const outcomes = database.prepare<[string], { counted: number; faults: number }>(
    `SELECT total(counted) AS counted, total(outcome = 'harness-fault') AS faults
     FROM runs WHERE dataset = ?`,
  );
  const chargeClaim = database.prepare(
    "UPDATE claims SET cost_usd = coalesce(cost_usd, 0) + ? WHERE id = ?",
  );
  const spend = database.prepare(
    `INSERT INTO spending VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
     SET usd = usd + excluded.usd, unpriced_calls = unpriced_calls + excluded.unpriced_calls`,
  );
  const spent = database.prepare<[], Spending>(
    "SELECT total(usd) AS usd, total(unpriced_calls) AS unpricedCalls FROM spending",
  );
  const spentOn = database.prepare<[string, string], Spending>(
    "SELECT usd, unpriced_calls AS unpricedCalls FROM spending WHERE dataset = ? AND purpose = ?",
  );
  const cancellations = database.prepare<[string], { count: number; inForce: number }>(
    "SELECT count, in_force AS inForce FROM cancellations WHERE dataset = ?",
  );
  const cancel = database.prepare(
    `INSERT INTO cancellations VALUES (?, 1, 1)
     ON CONFLICT DO UPDATE SET count = count + 1, in_force = 1`,
  );
  const lift = database.prepare("UPDATE cancellations SET in_force = 0 WHERE dataset = ?");

  return {
    claim: (claim, { worker, milliseconds }) =>
      transact(async () => {
        if (isFilled.get(claim)) return "filled";
        const { changes } = addClaim.run({
          ...claim,
          worker,
          expiresAt: Date.now() + milliseconds,
        });
        return changes > 0 ? "claimed" : "held";
      }),
    renewClaims: ({ worker, milliseconds }) =>
      transact(async () => void renew.run(Date.now() + milliseconds, worker)),
    lapsedClaims: async (worker) =>
      lapsed
        .all(Date.now(), worker)
        .map((claim) => ({ ...claim, costUsd: claim.costUsd ?? undefined })),
    settleClaim: (claim, run, account) =>
      transact(async () => {
        await addRun(claim.dataset, run, account);
        endClaim.run(claim.id);
      }),
    countOutcomes: async (dataset) => outcomes.get(dataset) ?? { counted: 0, faults: 0 },

    charge: ({ dataset, purpose, usd, claim }) =>
      transact(async () => {
        spend.run(dataset, purpose, usd ?? 0, Number(usd === undefined));
        if (claim !== undefined && usd !== undefined) chargeClaim.run(usd, claim);
      }),
    spending: async (part) =>
      (part ? spentOn.get(part.dataset, part.purpose) : spent.get()) ?? {
        usd: 0,
        unpricedCalls: 0,
      },

    async cancellations(dataset) {
      const row = cancellations.get(dataset);
      return { count: row?.count ?? 0, inForce: row?.inForce === 1 };
    },
    cancel: (dataset) => transact(async () => void cancel.run(dataset)),
    liftCancellation: (dataset) => transact(async () => void lift.run(dataset)),
  };
}
