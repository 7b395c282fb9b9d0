import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { SignedText } from "../../../schemas/pipeline.ts";
import type { Role } from "../../../schemas/statement.ts";
import { GroundsealError } from "../errors.ts";
import { runProgram } from "../system/program.ts";

export type { SignedText };

export interface Claim extends SignedText {
  signer: string;
  role: Role;
}

/** A role is a signature namespace, so ssh-keygen itself enforces it. */
export function namespaceOf(role: Role): string {
  return `${role}@groundseal`;
}

export async function sshSign(keyFile: string, role: Role, text: string): Promise<string> {
  const result = await runProgram(
    "ssh-keygen",
    ["-Y", "sign", "-f", keyFile, "-n", namespaceOf(role)],
    text,
  );
  if (result.ok) return result.stdout;
  throw new GroundsealError(
    "signing-failed",
    `ssh-keygen could not sign with ${keyFile}: ${result.stderr.trim()}`,
    "Name a private key with --key, or load this one with `ssh-add`.",
  );
}

/** The key's fingerprint, if the allowed-signers text lets this signer sign this in this role. */
export async function sshVerify(allowedSigners: string, claim: Claim): Promise<string | undefined> {
  const folder = await mkdtemp(join(tmpdir(), "groundseal-"));
  try {
    const [signers, signature] = [join(folder, "signers"), join(folder, "signature")];
    await Promise.all([writeFile(signers, allowedSigners), writeFile(signature, claim.signature)]);
    const identity = ["-I", claim.signer, "-n", namespaceOf(claim.role)];
    const { ok, stdout } = await runProgram(
      "ssh-keygen",
      ["-Y", "verify", "-f", signers, "-s", signature, ...identity],
      claim.text,
    );
    return ok ? stdout.trim().split(" ").at(-1) : undefined;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
