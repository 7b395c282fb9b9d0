import type { SignerList } from "../../schemas/signers.ts";
import type { Role } from "../../schemas/statement.ts";
import { parseSigners } from "../records/allowed-signers.ts";
import { fingerprintOf } from "../records/keys.ts";
import { groupBy, mapConcurrently, unique } from "../system/collections.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { readRetirements } from "./retirements.ts";
import { readSignersFile } from "./signers-file.ts";

/** One row for each person and key: those who may sign, then those who were retired. */
export async function listSigners(workspace: Workspace): Promise<SignerList> {
  const current = parseSigners(await readSignersFile(workspace)).flatMap((entry) =>
    entry.names.map((name) => ({ ...entry, name, retired: false })),
  );
  const former = (await readRetirements(workspace)).flatMap(({ retired, entries }) =>
    entries.map((entry) => ({ ...entry, name: retired, retired: true })),
  );
  const byKey = groupBy([...current, ...former], ({ name, publicKey }) => `${name} ${publicKey}`);
  const signers = await mapConcurrently([...byKey.values()], 8, async (entries) => ({
    name: entries[0]?.name ?? "",
    roles: unique(entries.flatMap(({ roles }) => roles)),
    fingerprint: (await fingerprintOf(entries[0]?.publicKey ?? "")) ?? null,
    retired: entries.every(({ retired }) => retired),
  }));
  return { signers };
}

/** What the signers file lets this person do, with any of their keys. */
export async function rolesOf(workspace: Workspace, name: string): Promise<Role[]> {
  const entries = parseSigners(await readSignersFile(workspace));
  return unique(entries.flatMap(({ names, roles }) => (names.includes(name) ? roles : [])));
}
