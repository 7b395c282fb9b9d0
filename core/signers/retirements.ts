import { join } from "node:path";
import { Retirement } from "../../schemas/statement.ts";
import { parseSigners, type SignerEntry } from "../records/allowed-signers.ts";
import { parseRecord, readSignedFile } from "../records/signed-file.ts";
import type { Authentic } from "../records/statements.ts";
import { readTrust, RETIREMENTS_FOLDER, trustedKey } from "../records/trust.ts";
import { listFolder } from "../system/files.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface AuthenticRetirement extends Pick<Authentic, "id" | "path" | "signer" | "key"> {
  retired: string;
  entries: SignerEntry[];
}

/** The retirements whose signatures count. */
export async function readRetirements(workspace: Workspace): Promise<AuthenticRetirement[]> {
  const trust = await readTrust(workspace);
  const retirements: AuthenticRetirement[] = [];
  for (const { name } of await listFolder(join(workspace.root, RETIREMENTS_FOLDER))) {
    if (!name.endsWith(".json")) continue;
    const file = await readSignedFile(workspace, `${RETIREMENTS_FOLDER}/${name}`);
    const predicate = parseRecord(file.text, Retirement)?.predicate;
    if (predicate?.workspace !== workspace.id) continue;
    const { signer, retired } = predicate;
    const key = await trustedKey(trust, { ...file, signer, role: "maintainer" });
    const entries = parseSigners(predicate.entries.join("\n"));
    if (key) retirements.push({ id: file.id, path: file.path, signer, key, retired, entries });
  }
  return retirements;
}
