import type { Hash } from "../../../schemas/primitives.ts";
import type { SignerRevoked } from "../../../schemas/signers.ts";
import type { Subject } from "../../../schemas/statement.ts";
import { GroundsealError } from "../../base/errors.ts";
import { parseSigners, withoutKeys } from "../../base/records/allowed-signers.ts";
import type { Signer } from "../../base/records/signing.ts";
import { readTrust } from "../../base/records/trust.ts";
import { unique } from "../../base/system/collections.ts";
import { sha256 } from "../../base/system/hash.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { keysOf, type ChosenKeys } from "./keys-of.ts";
import { asSubject, recordsSignedBy } from "./signed-by.ts";
import { readSignersFile } from "./signers-file.ts";
import { withdrawKeys } from "./withdraw.ts";

export interface RevocationRequest {
  name: string;
  /** Only this key. By default, every key that the person has or had. */
  fingerprint?: string;
  reason: string;
}

/** What revoking would do, for a maintainer to read before signing it. */
export interface RevocationProposal extends ChosenKeys {
  name: string;
  reason: string;
  signersHash: Hash;
  /** The paths of the records that will count for nothing. */
  voided: string[];
  /** The revocations that these keys signed. They stand, or other keys would come back to life. */
  kept: Subject[];
}

export async function proposeRevocation(
  workspace: Workspace,
  { name, fingerprint, reason }: RevocationRequest,
): Promise<RevocationProposal> {
  if (reason.trim() === "")
    throw new GroundsealError("usage", "A revocation needs a reason.", "Add --reason TEXT.");
  const text = await readSignersFile(workspace);
  const { retirements, revocations } = await readTrust(workspace);
  const former = [...retirements, ...revocations].flatMap(({ entries }) => entries);
  const known = [...parseSigners(text), ...former];
  const chosen = await keysOf(known, name, fingerprint);
  const revoked = revocations.flatMap(({ keys }) => keys);
  if (chosen.fingerprints.every((key) => revoked.includes(key))) {
    const message = `${fingerprint ?? `Every key of ${name}`} is revoked already.`;
    throw new GroundsealError("invalid-input", message, "`groundseal signers list` shows it.");
  }

  const signed = await recordsSignedBy(workspace, chosen.fingerprints);
  return {
    name,
    reason,
    signersHash: sha256(text),
    fingerprints: chosen.fingerprints,
    // A key is revoked under every name that it goes by.
    entries: known.filter(({ publicKey }) =>
      chosen.entries.some((entry) => entry.publicKey === publicKey),
    ),
    voided: signed.filter(({ kind }) => kind !== "revocation").map(({ path }) => path),
    kept: signed.filter(({ kind }) => kind === "revocation").map(asSubject),
  };
}

export async function revokeSigner(
  workspace: Workspace,
  signer: Signer,
  { name, reason, signersHash, entries, fingerprints, voided, kept }: RevocationProposal,
): Promise<SignerRevoked> {
  const record = await withdrawKeys(workspace, signer, {
    name,
    signersHash,
    kept,
    predicate: {
      kind: "revocation",
      revoked: name,
      keys: fingerprints,
      entries: unique(entries.map(({ text }) => text)),
      reason,
    },
    remove: (text) => withoutKeys(text, entries),
  });
  return { name, keys: fingerprints.length, voided, record };
}
