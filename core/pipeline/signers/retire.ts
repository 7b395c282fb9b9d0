import type { Hash } from "../../../schemas/primitives.ts";
import type { SignerRetired } from "../../../schemas/signers.ts";
import type { Subject } from "../../../schemas/statement.ts";
import { parseSigners, type SignerEntry } from "../../base/records/allowed-signers.ts";
import type { Signer } from "../../base/records/signing.ts";
import { sha256 } from "../../base/system/hash.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { keysOf, type ChosenKeys } from "./keys-of.ts";
import { asSubject, recordsSignedBy } from "./signed-by.ts";
import { readSignersFile } from "./signers-file.ts";
import { withdrawKeys } from "./withdraw.ts";

/** What retiring a signer would do, for a maintainer to read before signing it. */
export interface RetirementProposal extends ChosenKeys {
  name: string;
  signersHash: Hash;
  /** The statements that these keys signed, which stay valid. */
  statements: Subject[];
}

/** Covers all of a person's keys, or only the one with this fingerprint. */
export async function proposeRetirement(
  workspace: Workspace,
  name: string,
  fingerprint?: string,
): Promise<RetirementProposal> {
  const text = await readSignersFile(workspace);
  const keys = await keysOf(parseSigners(text), name, fingerprint);
  const signed = await recordsSignedBy(workspace, keys.fingerprints);
  const statements = signed.filter(({ signer }) => signer === name).map(asSubject);
  return { name, signersHash: sha256(text), ...keys, statements };
}

export async function retireSigner(
  workspace: Workspace,
  signer: Signer,
  { name, signersHash, entries, fingerprints, statements }: RetirementProposal,
): Promise<SignerRetired> {
  const record = await withdrawKeys(workspace, signer, {
    name,
    signersHash,
    kept: statements,
    predicate: { kind: "retirement", retired: name, entries: entries.map(({ text }) => text) },
    remove: (text) => withoutEntries(text, name, entries),
  });
  return { name, keys: fingerprints.length, statements: statements.length, record };
}

/** A line that names other people too stays, for them. */
function withoutEntries(text: string, name: string, entries: readonly SignerEntry[]): string {
  return text
    .split("\n")
    .flatMap((line, index) => {
      const entry = entries.find((candidate) => candidate.line === index + 1);
      if (!entry) return line;
      const others = entry.names.filter((other) => other !== name);
      return others.length > 0 ? line.replace(/\S+/, () => others.join(",")) : [];
    })
    .join("\n");
}
