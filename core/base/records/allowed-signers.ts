// The format is ALLOWED SIGNERS in ssh-keygen(1). Only ssh-keygen decides whom it allows.
import picomatch from "picomatch";
import { Role } from "../../../schemas/statement.ts";
import { GroundsealError } from "../errors.ts";
import { namespaceOf } from "./ssh.ts";

export interface SignerEntry {
  /** From 1. */
  line: number;
  text: string;
  names: string[];
  roles: Role[];
  publicKey: string;
}

const ENTRY =
  /^\s*("[^"]*"|[^\s#]\S*)\s+(?:((?:"[^"]*"|[^\s"])+)\s+)??((?:ssh|ecdsa|sk)-\S+)\s+([A-Za-z0-9+/=]+)(?:\s|$)/;

export function parseSigners(text: string): SignerEntry[] {
  return text.split(/\r?\n/).flatMap((entry, index) => {
    const [, names, options = "", type, data] = ENTRY.exec(entry) ?? [];
    if (!names || !type || !data) return [];
    return {
      line: index + 1,
      text: entry.trim(),
      names: names.replaceAll('"', "").split(","),
      roles: rolesOf(options),
      publicKey: `${type} ${data}`,
    };
  });
}

/** The text without any line that lists one of these entries' keys, under whatever name. */
export function withoutKeys(text: string, entries: readonly SignerEntry[]): string {
  const keys = new Set(entries.map(({ publicKey }) => publicKey));
  return text
    .split("\n")
    .filter((line) => !parseSigners(line).some(({ publicKey }) => keys.has(publicKey)))
    .join("\n");
}

function rolesOf(options: string): Role[] {
  const patterns = (/namespaces="([^"]*)"/i.exec(options)?.[1] ?? "*").split(",").filter(Boolean);
  const ignore = patterns
    .filter((pattern) => /^!./.test(pattern))
    .map((pattern) => pattern.slice(1));
  const allowed = patterns.filter((pattern) => !pattern.startsWith("!"));
  return Role.options.filter((role) => picomatch.isMatch(namespaceOf(role), allowed, { ignore }));
}

export function formatSigner(name: string, role: Role, publicKey: string): string {
  return `${checkSignerName(name)} namespaces="${namespaceOf(role)}" ${publicKey}`;
}

/** In the signers file, a space would start the options, a comma another name and `*` a pattern. */
export function checkSignerName(name: string): string {
  if (/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.+'=%~/[\]-]{0,127}@[\p{L}\p{M}\p{N}_.-]{1,253}$/u.test(name))
    return name;
  throw new GroundsealError(
    "invalid-input",
    `${JSON.stringify(name)} is not a plain email address.`,
    "Give one address, such as maintainer@example.com, as git's user.email has it.",
  );
}
