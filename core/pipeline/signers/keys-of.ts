import { GroundsealError } from "../../base/errors.ts";
import type { SignerEntry } from "../../base/records/allowed-signers.ts";
import { fingerprintOf } from "../../base/records/keys.ts";
import { unique } from "../../base/system/collections.ts";
import { SIGNERS_FILE } from "../../base/workspace/layout.ts";

export interface ChosenKeys {
  entries: SignerEntry[];
  fingerprints: string[];
}

/** All of a person's keys among these entries, or only the one with this fingerprint. */
export async function keysOf(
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
