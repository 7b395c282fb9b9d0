import { entire, type Kind, spansOf, textBefore, whole, withOtherDigit } from "./kind.ts";

const DIGEST_LENGTHS = [32, 40, 56, 64, 96, 128];

/** A kind whose syntax says all that there is to say. */
function identifier(nouns: string, pattern: string, normal: (typed: string) => string): Kind {
  const [one, all] = [entire(pattern), whole(pattern)];
  return {
    nouns,
    is: (text) => one().test(text),
    find: (text) => spansOf(text, all),
    normal,
    nearMiss: (key) => `${key}1`,
  };
}

const HEX = whole("[0-9a-f]{24,130}");
const ALGORITHM = /(?<![a-z])(?:md5|sha-?\d{1,3}|imphash)\b/i;

export const hash: Kind = {
  nouns: "hash|digest|checksum|md5|sha|sha1|sha256|thumbprint",
  is: (text) => /^[0-9a-f]+$/i.test(text) && DIGEST_LENGTHS.includes(text.length),
  find(text, { key }) {
    // A file's MD5 beside its SHA-256 is no rival, if the reply says that it is the MD5.
    const fits = ({ length }: string, start: number): boolean =>
      length === key.length ||
      !DIGEST_LENGTHS.includes(length) ||
      !ALGORITHM.test(
        textBefore(text, start, 40) + text.slice(start + length, start + length + 12),
      );
    return spansOf(text, HEX, fits);
  },
  normal: (typed) => typed.toLowerCase(),
  nearMiss: withOtherDigit,
};

export const guid: Kind = {
  ...identifier(
    "id|guid|uuid|identifier",
    String.raw`\{?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{11,13}\}?`,
    (typed) => typed.replace(/[{}]/g, "").toLowerCase(),
  ),
  nearMiss: withOtherDigit,
};

export const sid = identifier("sid|identifier|id", String.raw`S(?:-\d{1,15}){2,17}`, (typed) =>
  typed.toUpperCase(),
);

export const cve = identifier(
  "cve|vulnerability|flaw|id|identifier",
  String.raw`CVE[-_ ]\d{4}[-_ ]\d{3,12}`,
  (typed) => typed.toUpperCase().replace(/[_ ]/g, "-"),
);

export const cwe = identifier(
  "cwe|weakness|cause|id|identifier",
  String.raw`CWE(?:[-_ ]|[- ]?ID:? ?|: ?)?\d{1,6}`,
  (typed) => `CWE-${Number(typed.replace(/\D/g, ""))}`,
);

export const technique: Kind = {
  ...identifier(
    "technique|tactic|ttp|id|identifier",
    String.raw`TA?\d{4,5}(?:[./]\d{3,4})?`,
    (typed) => typed.toUpperCase().replace("/", "."),
  ),
  // A technique and one of its own sub-techniques.
  resembles: (value, key) => value.startsWith(`${key}.`) || key.startsWith(`${value}.`),
  nearMiss: withOtherDigit,
};
