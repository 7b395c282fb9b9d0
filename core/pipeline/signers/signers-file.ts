import { join } from "node:path";
import { registerMergeDriver } from "../../dataset/editing.ts";
import { withLock } from "../../base/system.ts";
import {
  readWorkspaceText,
  SIGNERS_FILE,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace.ts";
import type { SignerAdded, SignerList } from "../../../schemas/signers.ts";
import type { Role } from "../../../schemas/statement.ts";
import {
  checkSignerName,
  fingerprintOf,
  formatSigner,
  parsePublicKey,
  parseSigners,
  readKeyText,
  readTrust,
  type SignerEntry,
} from "../../base/records.ts";
import { groupBy, mapConcurrently, shellWord, unique } from "../../base/values.ts";
import { GroundsealError } from "../../base/errors.ts";

/** Edits take turns, so that none is lost. Returns whether the file changed. */
export async function editSignersFile(
  workspace: Workspace,
  edit: (text: string) => string | Promise<string>,
): Promise<boolean> {
  return withLock(join(workspace.stateFolder, "locks", "signers"), async () => {
    const before = await readWorkspaceText(workspace, SIGNERS_FILE);
    const after = await edit(before);
    if (after !== before) await writeWorkspaceFile(workspace, SIGNERS_FILE, after);
    await registerMergeDriver(workspace.root);
    return after !== before;
  });
}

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

export interface NewSigner {
  /** Their git user.email. */
  name: string;
  publicKeyFile: string;
  role: Role;
}

/** Lets a person sign in a role. Only the key itself is taken from the file, never its comment. */
export async function addSigner(
  workspace: Workspace,
  { name, publicKeyFile, role }: NewSigner,
): Promise<SignerAdded> {
  checkSignerName(name);
  const { publicKey, fingerprint } = await readPublicKey(publicKeyFile);
  await refuseFormerKey(workspace, publicKey, publicKeyFile);
  const added = await editSignersFile(workspace, (text) => {
    const isAllowed = parseSigners(text).some(
      (entry) =>
        entry.names.includes(name) && entry.publicKey === publicKey && entry.roles.includes(role),
    );
    const separator = text === "" || text.endsWith("\n") ? "" : "\n";
    return isAllowed ? text : `${text}${separator}${formatSigner(name, role, publicKey)}\n`;
  });
  return { name, role, fingerprint, added };
}

async function readPublicKey(file: string): Promise<{ publicKey: string; fingerprint: string }> {
  const text = await readKeyText(file);
  if (/PRIVATE KEY|^PuTTY-User-Key-File/.test(text)) {
    throw new GroundsealError(
      "invalid-input",
      `${file} is a private key, which must stay with its owner. Nothing was added.`,
      `Give its public half, usually ${file}.pub.`,
    );
  }
  const publicKey = parsePublicKey(text);
  const isCertificate = publicKey?.includes("-cert-") ?? false;
  const fingerprint = publicKey && !isCertificate && (await fingerprintOf(publicKey));
  if (publicKey && fingerprint) return { publicKey, fingerprint };
  throw new GroundsealError(
    "invalid-input",
    `${file} does not hold exactly one OpenSSH public key.`,
    text.includes("BEGIN SSH2 PUBLIC KEY")
      ? `Convert it with \`ssh-keygen -i -f ${shellWord(file)}\`.`
      : "Give a .pub file with one line, such as `ssh-ed25519 AAAA… comment`.",
  );
}

async function refuseFormerKey(
  workspace: Workspace,
  publicKey: string,
  file: string,
): Promise<void> {
  const { revocations, retirements } = await readTrust(workspace);
  const record = [...revocations, ...retirements].find(({ entries }) =>
    entries.some((entry) => entry.publicKey === publicKey),
  );
  if (!record) return;
  const fate = record.kind === "revocation" ? "revoked" : "retired";
  throw new GroundsealError(
    "not-allowed",
    `the key in ${file} was ${fate} by ${record.signer}, in ${record.path}.`,
    "Have its owner make a new one with `ssh-keygen -t ed25519`.",
  );
}
