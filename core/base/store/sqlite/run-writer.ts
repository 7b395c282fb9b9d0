/* eslint-disable @typescript-eslint/require-await -- SQLite answers at once; the interface allows for a network. */
import type { Database } from "better-sqlite3";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { Run, RunAccount, Slot } from "../../../../schemas/run.ts";
import type { ArchiveWriter, Placement, RunWriter, VariantState } from "../store.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { packOutput, packTranscript, type StoredText } from "../packing/run-texts.ts";
import { fillsSlot, SLOT_RUN_COLUMNS, type SlotRun } from "../run-rows.ts";

/** Gives each dataset's writer. It begins no transaction, so its writes are part of the caller's. */
export function runWriters(
  file: Database,
  chunks: ChunkStore,
): (dataset: string) => RunWriter & ArchiveWriter {
  const putState = file.prepare(
    `INSERT INTO variants (dataset, hash, variant, superseded) VALUES (?, ?, ?, ?)
     ON CONFLICT (dataset, hash) DO UPDATE SET variant = excluded.variant, superseded = excluded.superseded`,
  );
  const supersede = file.prepare(
    "UPDATE variants SET superseded = 1 WHERE dataset = ? AND hash <> ? AND variant ->> 'name' = ?",
  );
  const slotRuns = file.prepare<[string, string, Hash, number], SlotRun>(
    `SELECT ${SLOT_RUN_COLUMNS} FROM runs
     WHERE dataset = ? AND case_id = ? AND variant_hash = ? AND round = ?`,
  );
  const variantsWithRuns = file
    .prepare<[string], Hash>("SELECT DISTINCT variant_hash FROM runs WHERE dataset = ?")
    .pluck();
  // By position: binding by name costs more than inserting.
  const insertRun = file.prepare(
    `INSERT INTO runs (dataset, id, case_id, task_hash, variant_hash, round, outcome, counted,
                       output_hash, output_bytes, cost_usd, seconds)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  );
  const insertOutput = file.prepare("INSERT INTO outputs VALUES (?, ?, ?)");
  const insertTranscript = file.prepare("INSERT INTO transcripts VALUES (?, ?, ?)");
  const insertGrade = file.prepare("INSERT OR IGNORE INTO grades VALUES (?, ?, 0, ?)");

  return (dataset) => {
    let vacancies: Vacancies | undefined;
    const runsIn = (slot: Omit<Slot, "taskHash">): SlotRun[] =>
      vacancies?.has(slot) ? [] : slotRuns.all(dataset, slot.caseId, slot.variantHash, slot.round);
    const put = ({ variant, superseded }: VariantState): void =>
      void putState.run(dataset, variant.hash, JSON.stringify(variant), Number(superseded));

    async function restoreRun(
      run: Run,
      account?: RunAccount,
    ): Promise<Placement & { isNew: boolean }> {
      const output = await packOutput(chunks, run.output);
      const transcript = account && (await packTranscript(chunks, account));
      // Nothing is awaited from here, or a reader on this connection could meet half a run.
      const earlier = runsIn(run);
      const same = earlier.find(({ id }) => id === run.id);
      if (same) return { serial: same.serial, counted: Boolean(same.counted), isNew: false };
      const counted = fillsSlot(run, earlier);
      const { lastInsertRowid: serial } = insertRun.run(
        dataset,
        run.id,
        run.caseId,
        run.taskHash,
        run.variantHash,
        run.round,
        run.outcome,
        Number(counted),
        run.outputHash,
        Buffer.byteLength(run.output),
        run.costUsd ?? null,
        run.seconds ?? null,
      );
      vacancies?.fill(run);
      insertOutput.run(serial, ...columnsOf(output));
      if (transcript) insertTranscript.run(serial, ...columnsOf(transcript));
      return { serial: Number(serial), counted, isNew: true };
    }

    return {
      putState: async (state) => put(state),
      async putVariant(variant) {
        put({ variant, superseded: false });
        supersede.run(dataset, variant.hash, variant.name);
      },
      async earlierRuns(slot) {
        // Only imports ask, and they add enough runs to repay this.
        vacancies ??= new Vacancies(variantsWithRuns.all(dataset));
        return runsIn(slot).filter(({ counted }) => counted);
      },
      restoreRun,
      async addRun(run, account) {
        await restoreRun(run, account);
      },
      restoreGrade: async (serial, criterionKey, grade) =>
        void insertGrade.run(serial, criterionKey, JSON.stringify(grade)),
    };
  };
}

/** The slots that are empty for certain. Nobody else adds runs within a writer's transaction. */
class Vacancies {
  readonly #variantsWithRuns: ReadonlySet<Hash>;
  /** Of each other variant, the cases that have been given a run since. */
  readonly #filled = new Map<Hash, Set<string>>();

  constructor(variantsWithRuns: readonly Hash[]) {
    this.#variantsWithRuns = new Set(variantsWithRuns);
  }

  has({ variantHash, caseId }: Omit<Slot, "taskHash">): boolean {
    return !this.#variantsWithRuns.has(variantHash) && !this.#filled.get(variantHash)?.has(caseId);
  }

  fill({ variantHash, caseId }: Slot): void {
    const cases = this.#filled.get(variantHash) ?? new Set();
    this.#filled.set(variantHash, cases.add(caseId));
  }
}

function columnsOf(stored: StoredText): [text: string, packed: Buffer | null] {
  return typeof stored === "string" ? [stored, null] : ["", stored];
}
