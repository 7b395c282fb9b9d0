import { createHash, hash } from "node:crypto";
import type { Hash } from "../../../schemas/primitives.ts";
import { canonicalJson } from "./canonical-json.ts";
import type { Steps } from "./turns.ts";

/** Raising this renames every task, run and grade, so it would need a migration. */
export const HASH_SCHEME = 1;

export type KeyKind =
  | "conditions"
  | "brief"
  | "draft"
  | "judge"
  | "vote"
  | "opinion"
  | "example"
  | "evidence"
  | "task"
  | "case"
  | "criterion"
  | "scores"
  | "terms"
  | "variant"
  | "run"
  | "runs";

export function sha256(content: string | Uint8Array): Hash {
  return hash("sha256", content);
}

/** Names plain data by its meaning (RFC 8785), so that reformatting a file renames nothing. */
export function contentKey(kind: KeyKind, value: unknown): Hash {
  return sha256(`${prefixOf(kind)}${canonicalJson(value)}`);
}

/** The `contentKey` of a list of strings, which need never be in memory together. */
export function* listKey(kind: KeyKind, list: () => Iterable<string>): Steps<Hash> {
  const hasher = createHash("sha256").update(`${prefixOf(kind)}[`);
  let separator = "";
  for (const item of list()) {
    // Half a surrogate pair changes how the whole list is written.
    if (/\p{Cs}/u.test(item)) return contentKey(kind, [...list()]);
    hasher.update(separator + JSON.stringify(item));
    separator = ",";
    yield;
  }
  return hasher.update("]").digest("hex");
}

function prefixOf(kind: KeyKind): string {
  return `groundseal/${kind}/${HASH_SCHEME}\n`;
}

export function shortHash(full: Hash): string {
  return full.slice(0, 12);
}
