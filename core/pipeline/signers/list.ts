import type { SignerList } from "../../../schemas/signers.ts";
import type { Role } from "../../../schemas/statement.ts";
import { parseSigners, type SignerEntry } from "../../base/records/allowed-signers.ts";
import { fingerprintOf } from "../../base/records/keys.ts";
import { readTrust } from "../../base/records/trust.ts";
import { groupBy, mapConcurrently, unique } from "../../base/system/collections.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";

interface Row extends SignerEntry {
  name: string;
  state: "current" | "retired" | "revoked";
}

/** One row for each person and key: those who may sign, then the retired, then the revoked. */
export async function listSigners(workspace: Workspace): Promise<SignerList> {
  const { allowedSigners, retirements, revocations } = await readTrust(workspace);
  const rows = [
    ...parseSigners(allowedSigners).flatMap((entry) => rowsOf(entry, "current")),
    ...retirements.flatMap(({ retired, entries }) =>
      entries.flatMap((entry) => rowsOf({ ...entry, names: [retired] }, "retired")),
    ),
    ...revocations.flatMap(({ entries }) => entries.flatMap((entry) => rowsOf(entry, "revoked"))),
  ];
  const byKey = groupBy(rows, ({ name, publicKey }) => `${name} ${publicKey}`);
  const signers = await mapConcurrently([...byKey.values()], 8, async (entries) => ({
    name: entries[0]?.name ?? "",
    roles: unique(entries.flatMap(({ roles }) => roles)),
    fingerprint: (await fingerprintOf(entries[0]?.publicKey ?? "")) ?? null,
    retired: entries.every(({ state }) => state === "retired"),
    revoked: entries.some(({ state }) => state === "revoked"),
  }));
  return { signers };
}

function rowsOf(entry: SignerEntry, state: Row["state"]): Row[] {
  return entry.names.map((name) => ({ ...entry, name, state }));
}

/** What the signers file lets this person do, with any of their keys. */
export async function rolesOf(workspace: Workspace, name: string): Promise<Role[]> {
  const entries = parseSigners((await readTrust(workspace)).allowedSigners);
  return unique(entries.flatMap(({ names, roles }) => (names.includes(name) ? roles : [])));
}
