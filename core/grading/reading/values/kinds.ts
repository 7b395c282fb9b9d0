import { normalText } from "../normal-form.ts";
import { labelledAnswer, unwrapped } from "../presentation.ts";
import { command } from "./command.ts";
import { file, hasFileExtension, path } from "./files.ts";
import { cve, cwe, guid, hash, sid, technique } from "./identifiers.ts";
import type { Kind } from "./kind.ts";
import { account, host, name, sortAskedFor } from "./names.ts";
import { address, domain, mailbox, url } from "./network.ts";
import { quantity } from "./quantity.ts";
import { refang } from "./refang.ts";
import { time } from "./time.ts";

const MAX_KEY_LENGTH = 4000;
const MAX_PARTS = 12;

/** A key is of the first kind that it fits. */
const KINDS = {
  address,
  guid,
  hash,
  sid,
  cve,
  cwe,
  technique,
  time,
  number: quantity,
  mailbox,
  url,
  path,
  "command line": command,
  host,
  domain,
  account,
  file,
  name,
} satisfies Record<string, Kind>;

type SingleKind = keyof typeof KINDS;
export type ValueKind = SingleKind | "several values";

/** Code can accept a sentence only word for word, and only if the reply ends with it alone. */
const PROSE: Kind = {
  nouns: "answer",
  is: () => true,
  find(text, { key }) {
    const answer = unwrapped(labelledAnswer(text) ?? text);
    const start = text.lastIndexOf(answer);
    const isKey = start >= 0 && normalText(answer, false) === normalText(key, false);
    return isKey ? [{ start, end: start + answer.length }] : [];
  },
  normal: (typed) => normalText(typed, false),
  nearMiss: (key) => key,
};

/** One of the values that a key holds. */
export interface KeyPart {
  readonly key: string;
  readonly kind: Kind;
  /** Undefined for prose. */
  readonly kindName: SingleKind | undefined;
  readonly normal: string;
}

const NOTHING_ASKED = new Set<string>();
const LABEL = /(?:^|[,;] )\p{L}[\p{L} ]{1,40}: /u;

/** One spelling of characters that look alike, with indicators refanged. */
export function plainCharacters(text: string): string {
  const isAscii = Buffer.byteLength(text) === text.length;
  // Composing takes quadratic time on a run of marks.
  if (isAscii || /\p{M}{32}/u.test(text)) return refang(text);
  return refang(
    text
      .replace(/[²³¹⁰⁴-⁹]+/g, "^$&")
      .normalize("NFKC")
      .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
      .replace(/[‐‑‒−]|(?<=\w)–(?=\w)/g, "-")
      .replace(/[“”„«»]/g, '"')
      .replace(/[‘’]/g, "'"),
  );
}

/** The values of a key. `asked` tells an account from a host where the key's syntax does not. */
export function partsOf(typed: string, asked: ReadonlySet<string> = NOTHING_ASKED): KeyPart[] {
  const key = unwrapped(plainCharacters(typed)).replace(/\s+/g, " ");
  const pieces = key.length > MAX_KEY_LENGTH ? [] : split(key);
  const isSplit = pieces.length <= MAX_PARTS && pieces.length > 0 && pieces.every(singleKind);
  return (isSplit ? pieces : [key]).map((piece) => {
    const kindName = refined(piece, asked);
    const kind = kindName ? KINDS[kindName] : PROSE;
    return { key: piece, kind, kindName, normal: kind.normal(piece, piece) };
  });
}

/** `Process ID: 4, Time: 09:30`, `4__09:30` and `Nina Park, WS-01` each hold two values. */
function split(key: string): string[] {
  const fields = key.search(LABEL) === 0 ? key.split(LABEL).slice(1) : [key];
  return fields.map(unwrapped).flatMap((field) => {
    const kind = singleKind(field);
    const joined = field.split(/(?<=[^\s_])__(?=[^\s_])/);
    const isRecord = kind === undefined || kind === "name" || /^\d+__/.test(field);
    return (isRecord ? joined : [field]).flatMap(splitList);
  });
}

function splitList(field: string): string[] {
  const kind = singleKind(field);
  const items = field.split(/[,;] (?:and )?| and /).map(unwrapped);
  const areValues = items.every((item) => (singleKind(item) ?? "name") !== "name");
  if (areValues && kind !== "time" && !(kind === "command line" && /[;"]/.test(field)))
    return items;
  return kind === undefined || kind === "name"
    ? field.split(/[,;] (?:and )?/).map(unwrapped)
    : [field];
}

function singleKind(key: string): SingleKind | undefined {
  if (key.length > MAX_KEY_LENGTH) return undefined;
  return (Object.keys(KINDS) as SingleKind[]).find((kind) => KINDS[kind].is(key));
}

function refined(key: string, asked: ReadonlySet<string>): SingleKind | undefined {
  const kind = singleKind(key);
  const sort = sortAskedFor(asked);
  if (sort === undefined || sort === "name" || key.includes(" ")) {
    return kind === "name" && sort === "account" ? sort : kind;
  }
  if (kind === "domain") {
    const isMachine = sort === "host" && key.split(".").length > 2 && !asked.has("domain");
    return isMachine ? "host" : kind;
  }
  const isBare =
    kind === "name" ||
    kind === "host" ||
    (kind === "file" && !hasFileExtension(key) && !asked.has("file"));
  return isBare ? sort : kind;
}

/** Undefined for prose, which is no short answer. */
export function kindOf(key: string): ValueKind | undefined {
  const [first, second] = partsOf(key);
  return second ? "several values" : first?.kindName;
}

export function normalValue(key: string): string {
  return partsOf(key)
    .map(({ normal }) => normal)
    .join(", ");
}

/** A different value of the same kind that contains the key or closely resembles it. */
export function nearMiss(key: string): string | undefined {
  const parts = partsOf(key);
  if (parts.some(({ kindName }) => kindName === undefined)) return undefined;
  return parts
    .map((part, at) => (at === parts.length - 1 ? part.kind.nearMiss(part.key) : part.key))
    .join(", ");
}
