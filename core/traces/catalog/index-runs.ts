import type { Hash } from "../../../schemas/primitives.ts";
import type { Store } from "../../store/store.ts";
import type { Catalog } from "./catalog-file.ts";
import { storedTrace } from "./stored-trace.ts";
import { traceWriter } from "./trace-writer.ts";

/** Adds the runs of a dataset that the catalog lacks, one at a time. */
export async function indexRuns(catalog: Catalog, store: Store, dataset: string): Promise<void> {
  const addTrace = traceWriter(catalog);
  const isKnown = catalog.prepare("SELECT 1 FROM runs WHERE serial = ?");
  const claim = catalog.prepare(
    `UPDATE runs SET id = ?, name = ?, dataset = ?, variant = ?, case_id = ?, round = ?, outcome = ?,
       cost_usd = ?, seconds = ?, serial = ? WHERE run = ?`,
  );
  // The runs first: a variant is stored no later than its runs, so none can be missing.
  const serials = await store.runSerials(dataset);
  const states = await store.variantStates(dataset);
  const names = new Map<Hash, string>(states.map(({ hash, name }) => [hash, name]));

  for (const serial of serials.filter((one) => isKnown.get(one) === undefined)) {
    const { trace, run, account } = await storedTrace(store, serial);
    const { id, caseId, round, outcome, costUsd = null, seconds = null } = run;
    const key = addTrace(trace, { id, isRecorded: account !== undefined });
    const variant = names.get(run.variantHash) ?? run.variantHash;
    const slot = [`${variant}/${caseId}/${round}`, dataset, variant, caseId, round];
    claim.run(id, ...slot, outcome, costUsd, seconds, serial, key);
  }
}
