import { link, mkdir, mkdtemp, readFile, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { GroundsealError, systemCodeOf } from "../errors.ts";
import { unlessMissing } from "../system/files.ts";
import { runProgram } from "../system/program.ts";
import { decodeText } from "../workspace/encoding.ts";

const MAX_KEY_FILE_BYTES = 64 * 1024;
const PUBLIC_KEY = /^((?:ssh|ecdsa|sk)-[\w@.-]+)[ \t]+([A-Za-z0-9+/]+={0,2})(?:[ \t].*)?$/;

/** The `TYPE BASE64` of a text that holds one OpenSSH public key and nothing else. */
export function parsePublicKey(text: string): string | undefined {
  const [, type, data] = PUBLIC_KEY.exec(text.trim()) ?? [];
  return type && data ? `${type} ${data}` : undefined;
}

export async function readKeyText(file: string): Promise<string> {
  const status = await unlessMissing(stat(file));
  if (!status)
    throw new GroundsealError("not-found", `The key ${file} does not exist.`, "Check the path.");
  const isPlausible = !status.isDirectory() && status.size <= MAX_KEY_FILE_BYTES;
  const text = isPlausible ? decodeText(await readFile(file)) : undefined;
  if (text === undefined) throw notAKey(file);
  return text;
}

export function notAKey(file: string): GroundsealError {
  const hint = "Make one with `ssh-keygen -t ed25519`.";
  return new GroundsealError("invalid-input", `${file} is not an SSH key.`, hint);
}

/** The fingerprint of a public key, if ssh-keygen can read it. */
export async function fingerprintOf(publicKey: string): Promise<string | undefined> {
  const { ok, stdout } = await runProgram("ssh-keygen", ["-l", "-f", "-"], `${publicKey}\n`);
  return ok ? stdout.split(" ")[1] : undefined;
}

/** The public half of a signing key. A passphrase is asked for only if nothing else tells it. */
export async function publicKeyOf(keyFile: string): Promise<string> {
  const derive = async (...options: string[]): Promise<string> => {
    const { stdout, stderr } = await runProgram("ssh-keygen", ["-y", ...options, "-f", keyFile]);
    return stdout || stderr;
  };
  const known =
    parsePublicKey(await readKeyText(keyFile)) ??
    parsePublicKey(await derive("-P", "")) ??
    parsePublicKey((await unlessMissing(readFile(`${keyFile}.pub`, "utf8"))) ?? "");
  const output = known ?? (await derive());
  const publicKey = parsePublicKey(output);
  if (publicKey) return publicKey;
  throw new GroundsealError(
    "invalid-input",
    `ssh-keygen cannot read the key ${keyFile}: ${output.trim().split("\n").at(-1) ?? ""}`,
    "Name an SSH key that only you can read, or make one with `ssh-keygen -t ed25519`.",
  );
}

/** Makes a key without a passphrase. It never replaces one, even one made at the same moment. */
export async function makeKey(keyFile: string, comment: string): Promise<void> {
  await mkdir(dirname(keyFile), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(`${keyFile}-`);
  try {
    const fresh = join(folder, "key");
    const options = ["-q", "-t", "ed25519", "-N", "", "-C", comment, "-f", fresh];
    const { ok, stderr } = await runProgram("ssh-keygen", options);
    if (!ok) {
      throw new GroundsealError(
        "signing-failed",
        `ssh-keygen could not make a key: ${stderr.trim()}`,
        "Name one with --key.",
      );
    }
    await link(fresh, keyFile);
    await rename(`${fresh}.pub`, `${keyFile}.pub`);
  } catch (error) {
    if (systemCodeOf(error) !== "EEXIST") throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
