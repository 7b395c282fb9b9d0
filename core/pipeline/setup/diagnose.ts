import type { Diagnosis, DoctorReport } from "../../../schemas/doctor.ts";
import { openSqlite, runProgram } from "../../base/system.ts";
import { findSandbox } from "../../base/sandbox.ts";
import { loadAgents } from "../../running/runs.ts";
import { toFailure } from "../../base/errors.ts";
import { findSigner, signDraft } from "../../base/records.ts";
import { plural, sum } from "../../base/values.ts";
import {
  hasLocalStore,
  listDatasets,
  openLocalStore,
  readSettings,
  storeUrl,
  type Workspace,
} from "../../base/workspace.ts";
import { describeUrl, type Store } from "../../base/store.ts";

export type Finding = Omit<Diagnosis, "name">;

export const ok = (detail: string): Finding => ({ state: "ok", detail });

/** Runs one check. Its failure is a finding, so that the others still run. */
export async function diagnose(
  name: string,
  check: () => Finding | Promise<Finding>,
  onFailure: Diagnosis["state"] = "problem",
): Promise<Diagnosis> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    const { message, hint } = toFailure(error);
    return { name, state: onFailure, detail: message, hint };
  }
}

export function diagnoseMachine(): Promise<Diagnosis>[] {
  return [
    diagnose("node", () => Promise.resolve(checkNode())),
    diagnose("git", async () => ok((await runProgram("git", ["--version"])).stdout.trim())),
    diagnose("ssh-keygen", checkSshKeygen),
    diagnose("sqlite", checkSqlite),
    diagnose("sandbox", checkSandbox),
  ];
}

export function diagnoseWorkspace(workspace: Workspace, key?: string): Promise<Diagnosis>[] {
  return [
    diagnose("workspace", async () => {
      await readSettings(workspace);
      return ok(`${workspace.root}, ${plural((await listDatasets(workspace)).length, "dataset")}`);
    }),
    diagnose("store", () => findStore(workspace)),
    diagnose("variants", async () => ok(plural((await loadAgents(workspace)).length, "variant"))),
    // Only those who sign need a key: a grader does not.
    diagnose("signer", () => checkSigner(workspace, key), "note"),
  ];
}

function checkNode(): Finding {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 20 || (major === 20 && minor >= 19)) return ok(process.version);
  return { state: "problem", detail: process.version, hint: "Install Node 20.19 or later." };
}

async function checkSshKeygen(): Promise<Finding> {
  const { stderr } = await runProgram("ssh-keygen", ["-Y", "verify"]);
  if (!/(unknown|illegal) option/.test(stderr)) return ok("can sign and verify");
  return { state: "problem", detail: "cannot sign", hint: "Install OpenSSH 8.2 or later." };
}

function checkSqlite(): Finding {
  try {
    const database = openSqlite(":memory:");
    const version = String(database.prepare("SELECT sqlite_version()").pluck().get());
    database.close();
    return ok(version);
  } catch {
    const hint = "Run `npm rebuild better-sqlite3` where groundseal is installed.";
    return { state: "problem", detail: "its native module is not built for this Node", hint };
  }
}

/** Only command variants need one, so its absence is a note. */
async function checkSandbox(): Promise<Finding> {
  const sandbox = await findSandbox();
  if (sandbox.usable) return ok((await runProgram(sandbox.bwrap, ["--version"])).stdout.trim());
  const hint = "Command variants need one, or `sandbox: none`. See docs/variants.md.";
  return { state: "note", detail: sandbox.reason, hint };
}

async function checkSigner(workspace: Workspace, key?: string): Promise<Finding> {
  const signer = await findSigner(workspace, { key });
  const probe = { subject: [], predicate: { kind: "probe" } };
  await signDraft(workspace, signer, probe, ["maintainer", "auditor"]);
  return ok(`${signer.name}, with ${signer.keyFile}`);
}

export async function findStore(workspace: Workspace): Promise<Finding> {
  const [store, datasets] = await Promise.all([workspace.store(), listDatasets(workspace)]);
  const runs = plural(sum(await Promise.all(datasets.map((it) => store.countRuns(it)))), "run");
  const url = await storeUrl(workspace.root);
  if (url === undefined) return ok(runs);
  const detail = `${runs} in ${describeUrl(url)}`;
  if (!(await hasUnmovedRuns(workspace, store))) return ok(detail);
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
  const isSound = store.damaged.length === 0;
  const checks = describeDamage(store.damaged).map((detail): Diagnosis => ({
    name: "damaged",
    state: "problem",
    detail,
  }));
  const summary: Diagnosis = isSound
    ? { name: "store", state: "ok", detail: `no damage in ${read}` }
    : {
        name: "store",
        state: "problem",
        detail: `${store.damaged.length} damaged, of ${read}`,
        hint: "Restore the store from a backup. A blob can be made again: see docs/operations.md.",
      };
  return { ok: isSound, checks: [...checks, summary], store };
}
