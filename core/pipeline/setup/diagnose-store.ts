import type { Diagnosis, DoctorReport } from "../../../schemas/doctor.ts";
import { describeUrl } from "../../base/store/postgres/address.ts";
import type { Store } from "../../base/store/store.ts";
import { sum } from "../../base/system/collections.ts";
import { plural } from "../../base/system/text.ts";
import { listDatasets } from "../../base/workspace/layout.ts";
import { storeUrl } from "../../base/workspace/store-url.ts";
import { hasLocalStore, openLocalStore, type Workspace } from "../../base/workspace/workspace.ts";

export async function findStore(workspace: Workspace): Promise<Omit<Diagnosis, "name">> {
  const [store, datasets] = await Promise.all([workspace.store(), listDatasets(workspace)]);
  const runs = plural(sum(await Promise.all(datasets.map((it) => store.countRuns(it)))), "run");
  const url = await storeUrl(workspace.root);
  if (url === undefined) return { state: "ok", detail: runs };
  const detail = `${runs} in ${describeUrl(url)}`;
  if (!(await hasUnmovedRuns(workspace, store))) return { state: "ok", detail };
  const hint = "The local store has runs that this one lacks. Run `groundseal store move`.";
  return { state: "note", detail, hint };
}

async function hasUnmovedRuns(workspace: Workspace, shared: Store): Promise<boolean> {
  if (!hasLocalStore(workspace)) return false;
  const local = await openLocalStore(workspace);
  const newest = await local.tables
    .select<{ id: string }>(
      "SELECT id FROM runs WHERE serial IN (SELECT max(serial) FROM runs GROUP BY dataset)",
    )
    .finally(() => local.close());
  const found = await Promise.all(newest.map(({ id }) => shared.runsStartingWith(id)));
  return found.some((runs) => runs.length === 0);
}

/** The whole store against its hashes. */
export async function diagnoseWholeStore(workspace: Workspace): Promise<DoctorReport> {
  const { checkStore, describeDamage } = await import("../upkeep/check-store.ts");
  const store = await checkStore(await workspace.store());
  const { runs, grades, replies, blobs, logs, chunks } = store.checked;
  const read = [
    ...[plural(runs, "run"), plural(grades, "grade"), plural(replies, "reply", "replies")],
    ...[plural(blobs, "blob"), plural(logs, "log"), plural(chunks, "chunk")],
  ].join(", ");
  const ok = store.damaged.length === 0;
  const checks = describeDamage(store.damaged).map((detail): Diagnosis => ({
    name: "damaged",
    state: "problem",
    detail,
  }));
  const summary: Diagnosis = ok
    ? { name: "store", state: "ok", detail: `no damage in ${read}` }
    : {
        name: "store",
        state: "problem",
        detail: `${store.damaged.length} damaged, of ${read}`,
        hint: "Restore the store from a backup. A blob can be made again: see docs/operations.md.",
      };
  return { ok, checks: [...checks, summary], store };
}
