import type { Hash } from "../../../schemas/primitives.ts";
import type { Retirement, Revocation, Subject } from "../../../schemas/statement.ts";
import { GroundsealError } from "../../base/errors.ts";
import { writeSignedFile } from "../../base/records/signed-file.ts";
import { signDraft, type Signer } from "../../base/records/signing.ts";
import { sshVerify } from "../../base/records/ssh.ts";
import { RETIREMENTS_FOLDER, REVOCATIONS_FOLDER } from "../../base/records/trust.ts";
import { sha256, shortHash } from "../../base/system/hash.ts";
import { SIGNERS_FILE } from "../../base/workspace/layout.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { editSignersFile } from "./signers-file.ts";

const KINDS = {
  retirement: { folder: RETIREMENTS_FOLDER, command: "retire" },
  revocation: { folder: REVOCATIONS_FOLDER, command: "revoke" },
};

/** Takes keys out of the signers file, on the record. */
export interface Withdrawal {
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
export async function withdrawKeys(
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
