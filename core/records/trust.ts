import { join } from "node:path";
import type { Hash } from "../../schemas/primitives.ts";
import { Retirement } from "../../schemas/statement.ts";
import { GroundsealError } from "../errors.ts";
import { listFolder, readTextIfPresent } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { SIGNERS_FILE } from "../workspace/layout.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { parseRecord, readSignedFile } from "./signed-file.ts";
import { sshVerify, type Claim } from "./ssh.ts";

/** No dataset's name starts with an underscore. */
export const RETIREMENTS_FOLDER = "certifications/_retirements";

/** One command reads the same records many times. Answers are kept briefly, since keys can expire. */
const RECENT_MILLISECONDS = 10_000;
let recent = { until: 0, keys: new Map<Hash, Promise<string | undefined>>() };

/** Whose signatures count. */
export interface Trust {
  /** The allowed-signers file, as a message should name it. */
  source: string;
  allowedSigners: string;
  /** For each statement that outlives its key, the allowed-signers lines that it was made under. */
  retired: Map<Hash, string>;
}

/** The workspace's own signers, or those of a file from outside. */
export async function readTrust(workspace: Workspace, signersFile?: string): Promise<Trust> {
  const text = await readTextIfPresent(signersFile ?? join(workspace.root, SIGNERS_FILE));
  if (text === undefined && signersFile !== undefined) {
    throw new GroundsealError(
      "not-found",
      `The signers file ${signersFile} does not exist.`,
      "Check the path after --signers.",
    );
  }
  const allowedSigners = (text ?? "").replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const trust: Trust = { source: signersFile ?? SIGNERS_FILE, allowedSigners, retired: new Map() };
  await honourRetirements(workspace, trust);
  return trust;
}

/** The fingerprint of the key that made a signature, if that signature counts. */
export function trustedKey(trust: Trust, claim: Claim): Promise<string | undefined> {
  const retiredEntries = trust.retired.get(sha256(claim.text)) ?? "";
  const allowedSigners = `${trust.allowedSigners}\n${retiredEntries}\n`;
  const { text, signature, signer, role } = claim;
  const question = sha256(JSON.stringify([allowedSigners, text, signature, signer, role]));
  if (Date.now() > recent.until)
    recent = { until: Date.now() + RECENT_MILLISECONDS, keys: new Map() };
  const key = recent.keys.get(question) ?? sshVerify(allowedSigners, claim);
  recent.keys.set(question, key);
  return key;
}

/** A retirement may be signed by a key that a later one retired, so this repeats until nothing is added. */
async function honourRetirements(workspace: Workspace, trust: Trust): Promise<void> {
  const names = (await listFolder(join(workspace.root, RETIREMENTS_FOLDER))).map(
    ({ name }) => name,
  );
  const waiting = new Set(
    await Promise.all(
      names
        .filter((name) => name.endsWith(".json"))
        .map((name) => readSignedFile(workspace, `${RETIREMENTS_FOLDER}/${name}`)),
    ),
  );
  for (let before = Infinity; waiting.size < before;) {
    before = waiting.size;
    for (const file of waiting) {
      const record = parseRecord(file.text, Retirement);
      if (record?.predicate.workspace !== workspace.id) continue;
      if (
        !(await trustedKey(trust, { ...file, signer: record.predicate.signer, role: "maintainer" }))
      )
        continue;
      for (const { digest } of record.subject)
        trust.retired.set(digest.sha256, record.predicate.entries.join("\n"));
      waiting.delete(file);
    }
  }
}
