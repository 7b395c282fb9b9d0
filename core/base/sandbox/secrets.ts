import { GroundsealError } from "../errors.ts";
import { refuseStoreSecret } from "../store/credentials.ts";

/** A shorter value would turn up by chance in honest answers. */
const MIN_SECRET_LENGTH = 8;

export function readSecrets(
  source: { path: string },
  names: readonly string[],
): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, readSecret(source, name)]));
}

/** `path` is the file that asks for it. */
export function readSecret({ path }: { path: string }, name: string): string {
  refuseStoreSecret(name, path);
  const value = process.env[name];
  if (value) return value;
  throw new GroundsealError(
    "variant-unready",
    `${path} needs the environment variable ${name}, which is not set.`,
    "Set it where the runs are made.",
  );
}

export function withoutSecrets(text: string, secrets: Record<string, string>): string {
  return Object.entries(secrets)
    .filter(([, value]) => value.length >= MIN_SECRET_LENGTH)
    .reduce((rest, [name, value]) => rest.replaceAll(value, `[${name}]`), text);
}
