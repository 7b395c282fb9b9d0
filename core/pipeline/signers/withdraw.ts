import { join } from "node:path";
import { Name, type Hash } from "../../../schemas/primitives.ts";
import type { SignerRetired, SignerRevoked } from "../../../schemas/signers.ts";
import type { Retirement, Revocation, Subject } from "../../../schemas/statement.ts";
import {
  fingerprintOf,
  parseSigners,
  readRecords,
  readTrust,
  RETIREMENTS_FOLDER,
  REVOCATIONS_FOLDER,
  signDraft,
  sshVerify,
  withoutKeys,
  writeSignedFile,
  type Authentic,
  type Signer,
  type SignerEntry,
} from "../../base/records.ts";
import { sha256, shortHash } from "../../base/data.ts";
import { readWorkspaceText, SIGNERS_FILE, type Workspace } from "../../base/workspace.ts";
import { GroundsealError } from "../../base/errors.ts";
import { unique } from "../../base/values.ts";
import { allJudgeCertificates } from "../../grading/judges.ts";
import { listFolder } from "../../base/system.ts";
import { editSignersFile } from "./signers-file.ts";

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
  const text = await readWorkspaceText(workspace, SIGNERS_FILE);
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
  const text = await readWorkspaceText(workspace, SIGNERS_FILE);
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

const KINDS = {
  retirement: { folder: RETIREMENTS_FOLDER, command: "retire" },
  revocation: { folder: REVOCATIONS_FOLDER, command: "revoke" },
};

/** Takes keys out of the signers file, on the record. */
interface Withdrawal {
  name: string;
  signersHash: Hash;
  /** The records that these keys signed, and that go on counting. */
  kept: Subject[];
  predicate:
    | Pick<Retirement["predicate"], "kind" | "retired" | "entries">
    | Pick<Revocation["predicate"], "kind" | "revoked" | "entries" | "keys" | "reason">;
  /** The signers file without the keys. */
  remove: (text: string) => string;
}

/**
 * Returns the record's path. The record goes first: a crash in between leaves the keys listed, and
 * no statement without its key.
 */
async function withdrawKeys(
  workspace: Workspace,
  signer: Signer,
  { name, signersHash, kept, predicate, remove }: Withdrawal,
): Promise<string> {
  const { kind } = predicate;
  const subject = [{ name: SIGNERS_FILE, digest: { sha256: signersHash } }, ...kept];
  const signed = await signDraft(workspace, signer, { subject, predicate });
  const record = `${KINDS[kind].folder}/${kind}-${shortHash(sha256(signed.text))}.json`;
  await editSignersFile(workspace, async (text) => {
    if (sha256(text) !== signersHash) {
      throw new GroundsealError(
        "changed",
        `${SIGNERS_FILE} changed after it was shown.`,
        "Repeat the command.",
      );
    }
    const remaining = remove(text);
    const claim = { ...signed, signer: signer.name, role: "maintainer" } as const;
    if (!(await sshVerify(remaining.replace(/^\uFEFF|\r/g, ""), claim))) throw ownKey(kind, name);
    await writeSignedFile(workspace, record, signed);
    return remaining;
  });
  return record;
}

function ownKey(kind: keyof typeof KINDS, name: string): GroundsealError {
  return new GroundsealError(
    "not-allowed",
    `a key cannot sign its own ${kind}: nobody could check the record afterwards.`,
    `Have another maintainer do it. To replace your key, add the new one, then run \`groundseal signers ${KINDS[kind].command} ${name} --fingerprint OLD --key NEW\`.`,
  );
}

interface ChosenKeys {
  entries: SignerEntry[];
  fingerprints: string[];
}

/** All of a person's keys among these entries, or only the one with this fingerprint. */
async function keysOf(
  known: readonly SignerEntry[],
  name: string,
  fingerprint?: string,
): Promise<ChosenKeys> {
  const theirs = await Promise.all(
    known
      .filter(({ names }) => names.includes(name))
      .map(async (entry) => ({ ...entry, key: (await fingerprintOf(entry.publicKey)) ?? "" })),
  );
  const entries = theirs.filter(({ key }) => fingerprint === undefined || key === fingerprint);
  if (entries.length > 0) return { entries, fingerprints: unique(entries.map(({ key }) => key)) };
  throw new GroundsealError(
    "not-found",
    `${SIGNERS_FILE} does not list ${name}${fingerprint === undefined ? "" : ` with the key ${fingerprint}`}.`,
    "`groundseal signers list` shows who is listed.",
  );
}

type SignedRecord = Pick<Authentic, "id" | "path" | "signer" | "key"> & { kind: string };

/** Every record of the workspace that one of these keys signed, and that counts now. */
async function recordsSignedBy(
  workspace: Workspace,
  fingerprints: readonly string[],
): Promise<SignedRecord[]> {
  const folders = await listFolder(join(workspace.root, "certifications"));
  const datasets = folders
    .map((folder) => folder.name)
    .filter((folder) => Name.safeParse(folder).success);
  const records = await Promise.all(datasets.map((dataset) => readRecords(workspace, dataset)));
  const { retirements, revocations } = await readTrust(workspace);
  return [
    ...records.flatMap(({ statements }) => statements),
    ...(await allJudgeCertificates(workspace)),
    ...retirements,
    ...revocations,
  ].filter(({ key }) => fingerprints.includes(key));
}

function asSubject({ path, id }: SignedRecord): Subject {
  return { name: path, digest: { sha256: id } };
}
