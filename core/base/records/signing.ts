import { STATEMENT_HEADER, type Role, type Subject } from "../../../schemas/statement.ts";
import { GroundsealError } from "../errors.ts";
import { HASH_SCHEME } from "../system/hash.ts";
import { SIGNERS_FILE } from "../workspace/layout.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { formatRecord } from "./signed-file.ts";
import { sshSign, type SignedText } from "./ssh.ts";
import { readTrust, revocationOf, trustedKey } from "./trust.ts";

export interface Signer {
  /** Their address, as the signers file lists it. */
  name: string;
  keyFile: string;
  /** Written into every statement that they sign. */
  note?: string;
}

/** A statement without what signing adds: the workspace, the signer and the time. */
export interface Draft<Claims extends { kind: string }> {
  subject: Subject[];
  predicate: Claims;
}

/** Signs in the first of `roles` that the workspace grants the signer, and refuses if it grants none. */
export async function signDraft(
  workspace: Workspace,
  signer: Signer,
  draft: Draft<{ kind: string }>,
  roles: readonly Role[] = ["maintainer"],
): Promise<SignedText> {
  const trust = await readTrust(workspace);
  for (const role of roles) {
    const signed = {
      workspace: workspace.id,
      signer: signer.name,
      role,
      signedAt: new Date().toISOString(),
      hashScheme: HASH_SCHEME,
      note: signer.note,
    };
    const { kind, ...claims } = draft.predicate;
    const text = formatRecord({
      ...STATEMENT_HEADER,
      subject: draft.subject,
      predicate: { kind, ...signed, ...claims },
    });
    const signature = await sshSign(signer.keyFile, role, text);
    const claim = { text, signature, signer: signer.name, role };
    if (await trustedKey(trust, claim)) return { text, signature };
    const revocation = await revocationOf(trust, claim);
    if (revocation) {
      throw new GroundsealError(
        "not-allowed",
        `the key ${signer.keyFile} was revoked by ${revocation.signer}, in ${revocation.path}.`,
        "Make a new one with `ssh-keygen -t ed25519`, and have a maintainer add it.",
      );
    }
  }
  throw new GroundsealError(
    "not-allowed",
    `${SIGNERS_FILE} does not list ${signer.name} with the key ${signer.keyFile} as ${roles.join(" or ")}.`,
    [
      "Have a maintainer list this key.",
      `They can run \`groundseal signers add ${signer.name} KEY.pub --role ${roles.at(-1) ?? "maintainer"}\`. Or use another key with --key.`,
    ],
  );
}
