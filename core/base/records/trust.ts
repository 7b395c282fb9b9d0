import { join } from "node:path";
import type { z } from "zod";
import type { Hash } from "../../../schemas/primitives.ts";
import { Retirement, Revocation, type Subject } from "../../../schemas/statement.ts";
import { GroundsealError } from "../errors.ts";
import { listFolder, readTextIfPresent } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { parseJsonAs } from "../system/json.ts";
import { SIGNERS_FILE } from "../workspace/layout.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { parseSigners, withoutKeys, type SignerEntry } from "./allowed-signers.ts";
import { readSignedFile, type SignedFile } from "./signed-file.ts";
import { sshVerify, type Claim } from "./ssh.ts";
import { readOnce } from "../workspace/read-once.ts";

/** No dataset's name starts with an underscore. */
export const RETIREMENTS_FOLDER = "certifications/_retirements";
export const REVOCATIONS_FOLDER = "certifications/_revocations";

/** One command reads the same records many times. Answers are kept briefly, since keys can expire. */
const RECENT_MILLISECONDS = 10_000;
let recent = { until: 0, keys: new Map<Hash, Promise<string | undefined>>() };

type KeyStatement = Retirement | Revocation;

/** A retirement or a revocation whose signature counts. */
export type KeyRecord<Kind extends KeyStatement = KeyStatement> = Omit<
  Kind["predicate"],
  "entries"
> & {
  id: Hash;
  path: string;
  /** The fingerprint of the key that signed it. */
  key: string;
  entries: SignerEntry[];
};

interface KeyFile extends SignedFile {
  subject: Subject[];
  predicate: KeyStatement["predicate"];
}

/** Whose signatures count. */
export interface Trust {
  /** The allowed-signers file, as a message should name it. */
  source: string;
  /** Its text, without the lines of revoked keys. */
  allowedSigners: string;
  /** For each statement that outlives its key, the allowed-signers lines that it was made under. */
  kept: Map<Hash, string>;
  retirements: KeyRecord<Retirement>[];
  revocations: KeyRecord<Revocation>[];
}

/** The workspace's own signers, or those of a file from outside. */
export function readTrust(workspace: Workspace, signersFile?: string): Promise<Trust> {
  return readOnce(workspace, ["trust", signersFile], () => deriveTrust(workspace, signersFile));
}

async function deriveTrust(workspace: Workspace, signersFile?: string): Promise<Trust> {
  const [listed, retirements, revocations] = await Promise.all([
    readAllowedSigners(workspace, signersFile),
    readKeyFiles(workspace, RETIREMENTS_FOLDER, Retirement),
    readKeyFiles(workspace, REVOCATIONS_FOLDER, Revocation),
  ]);
  const trustWithout = (revoked: Trust["revocations"]): Trust => ({
    source: signersFile ?? SIGNERS_FILE,
    allowedSigners: withoutKeys(listed, entriesOf(revoked)),
    kept: new Map(),
    retirements: [],
    revocations: revoked,
  });
  // Revocations are judged as if no key were revoked, so that one can never undo another.
  const unrevoked = await honour(trustWithout([]), [...retirements, ...revocations]);
  const found = unrevoked.records.filter((record) => "revoked" in record);
  const { trust, records } =
    found.length === 0 ? unrevoked : await honour(trustWithout(found), retirements);
  return { ...trust, retirements: records.filter((record) => "retired" in record) };
}

/** The fingerprint of the key that made a signature, if that signature counts. */
export async function trustedKey(trust: Trust, claim: Claim): Promise<string | undefined> {
  const keptEntries = withoutKeys(
    trust.kept.get(sha256(claim.text)) ?? "",
    entriesOf(trust.revocations),
  );
  const key = await verifyOnce(`${trust.allowedSigners}\n${keptEntries}\n`, claim);
  const isRevoked = trust.revocations.some(({ keys }) => keys.some((it) => it === key));
  return isRevoked ? undefined : key;
}

/** The revocation that is the reason why a signature does not count, if there is one. */
export async function revocationOf(
  { revocations }: Trust,
  claim: Claim,
): Promise<KeyRecord<Revocation> | undefined> {
  for (const revocation of revocations) {
    if (await verifyOnce(textOf(revocation.entries), claim)) return revocation;
  }
  return undefined;
}

function verifyOnce(allowedSigners: string, claim: Claim): Promise<string | undefined> {
  const { text, signature, signer, role } = claim;
  const question = sha256(JSON.stringify([allowedSigners, text, signature, signer, role]));
  if (Date.now() > recent.until)
    recent = { until: Date.now() + RECENT_MILLISECONDS, keys: new Map() };
  const key = recent.keys.get(question) ?? sshVerify(allowedSigners, claim);
  recent.keys.set(question, key);
  return key;
}

/** A record may be signed by a key that a later one removed, so this repeats until none is added. */
async function honour(
  trust: Trust,
  files: readonly KeyFile[],
): Promise<{ trust: Trust; records: (KeyRecord<Retirement> | KeyRecord<Revocation>)[] }> {
  const records = [];
  const waiting = new Set(files);
  for (let before = Infinity; waiting.size < before;) {
    before = waiting.size;
    for (const file of waiting) {
      const { id, path, subject, predicate } = file;
      const key = await trustedKey(trust, { ...file, ...predicate, role: "maintainer" });
      if (!key) continue;
      const lines = predicate.entries.join("\n");
      for (const { digest } of subject) {
        trust.kept.set(digest.sha256, `${trust.kept.get(digest.sha256) ?? ""}\n${lines}`);
      }
      records.push({ ...predicate, id, path, key, entries: parseSigners(lines) });
      waiting.delete(file);
    }
  }
  return { trust, records };
}

async function readAllowedSigners(workspace: Workspace, signersFile?: string): Promise<string> {
  const text = await readTextIfPresent(signersFile ?? join(workspace.root, SIGNERS_FILE));
  if (text === undefined && signersFile !== undefined) {
    throw new GroundsealError(
      "not-found",
      `The signers file ${signersFile} does not exist.`,
      "Check the path after --signers.",
    );
  }
  return (text ?? "").replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

async function readKeyFiles(
  workspace: Workspace,
  folder: string,
  schema: z.ZodType<KeyStatement>,
): Promise<KeyFile[]> {
  const files = await Promise.all(
    (await listFolder(join(workspace.root, folder)))
      .filter(({ name }) => name.endsWith(".json"))
      .map(({ name }) => readSignedFile(workspace, `${folder}/${name}`)),
  );
  return files.flatMap((file) => {
    const record = parseJsonAs(file.text, schema);
    return record?.predicate.workspace === workspace.id ? { ...file, ...record } : [];
  });
}

function entriesOf(records: readonly KeyRecord<Revocation>[]): SignerEntry[] {
  return records.flatMap(({ entries }) => entries);
}

function textOf(entries: readonly SignerEntry[]): string {
  return entries.map(({ text }) => `${text}\n`).join("");
}
