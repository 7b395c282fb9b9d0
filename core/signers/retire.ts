import { join } from "node:path";
import { Name, type Hash } from "../../schemas/primitives.ts";
import type { SignerRetired } from "../../schemas/signers.ts";
import type { Subject } from "../../schemas/statement.ts";
import { GroundsealError } from "../errors.ts";
import { allJudgeCertificates } from "../judges/certificates.ts";
import { parseSigners, type SignerEntry } from "../records/allowed-signers.ts";
import { fingerprintOf } from "../records/keys.ts";
import { writeSignedFile } from "../records/signed-file.ts";
import { signDraft, type Signer } from "../records/signing.ts";
import { sshVerify } from "../records/ssh.ts";
import { readRecords } from "../records/statements.ts";
import { RETIREMENTS_FOLDER } from "../records/trust.ts";
import { unique } from "../system/collections.ts";
import { listFolder } from "../system/files.ts";
import { sha256, shortHash } from "../system/hash.ts";
import { SIGNERS_FILE } from "../workspace/layout.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { readRetirements } from "./retirements.ts";
import { editSignersFile, readSignersFile } from "./signers-file.ts";

/** What retiring a signer would do, for a maintainer to read before signing it. */
export interface RetirementProposal {
  name: string;
  signersHash: Hash;
  entries: SignerEntry[];
  fingerprints: string[];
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
  const theirs = await Promise.all(
    parseSigners(text)
      .filter(({ names }) => names.includes(name))
      .map(async (entry) => ({ ...entry, key: (await fingerprintOf(entry.publicKey)) ?? "" })),
  );
  const entries = theirs.filter(({ key }) => fingerprint === undefined || key === fingerprint);
  if (entries.length === 0) {
    throw new GroundsealError(
      "not-found",
      `${SIGNERS_FILE} does not list ${name}${fingerprint === undefined ? "" : ` with the key ${fingerprint}`}.`,
      "`groundseal signers list` shows who is listed.",
    );
  }
  const fingerprints = unique(entries.map(({ key }) => key));
  const statements = await statementsSignedBy(workspace, name, fingerprints);
  return { name, signersHash: sha256(text), entries, fingerprints, statements };
}

async function statementsSignedBy(
  workspace: Workspace,
  name: string,
  keys: string[],
): Promise<Subject[]> {
  const folders = await listFolder(join(workspace.root, "certifications"));
  const datasets = folders
    .map((folder) => folder.name)
    .filter((folder) => Name.safeParse(folder).success);
  const records = await Promise.all(datasets.map((dataset) => readRecords(workspace, dataset)));
  return [
    ...records.flatMap(({ statements }) => statements),
    ...(await allJudgeCertificates(workspace)),
    ...(await readRetirements(workspace)),
  ]
    .filter(({ signer, key }) => signer === name && keys.includes(key))
    .map(({ path, id }) => ({ name: path, digest: { sha256: id } }));
}

/** The record goes first: a crash in between leaves the keys listed, and no statement without its key. */
export async function retireSigner(
  workspace: Workspace,
  signer: Signer,
  { name, signersHash, entries, fingerprints, statements }: RetirementProposal,
): Promise<SignerRetired> {
  const subject = [{ name: SIGNERS_FILE, digest: { sha256: signersHash } }, ...statements];
  const predicate = { kind: "retirement", retired: name, entries: entries.map(({ text }) => text) };
  const signed = await signDraft(workspace, signer, { subject, predicate });
  const record = `${RETIREMENTS_FOLDER}/retirement-${shortHash(sha256(signed.text))}.json`;
  await editSignersFile(workspace, async (text) => {
    if (sha256(text) !== signersHash) {
      throw new GroundsealError(
        "changed",
        `${SIGNERS_FILE} changed after it was shown.`,
        "Repeat the command.",
      );
    }
    const remaining = withoutEntries(text, name, entries);
    const claim = { ...signed, signer: signer.name, role: "maintainer" } as const;
    if (!(await sshVerify(remaining.replace(/^\uFEFF|\r/g, ""), claim))) throw ownKey(name);
    await writeSignedFile(workspace, record, signed);
    return remaining;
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

function ownKey(name: string): GroundsealError {
  return new GroundsealError(
    "not-allowed",
    "a key cannot sign its own retirement: nobody could check the record afterwards.",
    `Have another maintainer do it. To replace your key, add the new one, then run \`groundseal signers retire ${name} --fingerprint OLD --key NEW\`.`,
  );
}
