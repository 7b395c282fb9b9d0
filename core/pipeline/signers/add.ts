import type { SignerAdded } from "../../../schemas/signers.ts";
import type { Role } from "../../../schemas/statement.ts";
import { GroundsealError } from "../../base/errors.ts";
import { checkSignerName, formatSigner, parseSigners } from "../../base/records/allowed-signers.ts";
import { fingerprintOf, parsePublicKey, readKeyText } from "../../base/records/keys.ts";
import { readTrust } from "../../base/records/trust.ts";
import { shellWord } from "../../base/system/text.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { editSignersFile } from "./signers-file.ts";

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
