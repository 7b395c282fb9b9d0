import { createRequire } from "node:module";
import { isIP, isIPv6, SocketAddress } from "node:net";
import { domainToASCII } from "node:url";
import type * as Tldts from "tldts";
import { hasFileExtension } from "./files.ts";
import {
  entire,
  type Kind,
  lazy,
  LETTERS,
  literal,
  type Span,
  spansOf,
  STARTS,
  textBefore,
  whole,
  withOtherDigit,
} from "./kind.ts";
import { isOrdinary } from "./ordinary-words.ts";

const IPV4 = String.raw`\d{1,4}(?:\.\d{1,4}){3}`;
const IPV6 = String.raw`(?<![0-9a-f]:|::)(?:[0-9a-f]{0,4}:){2,7}(?:${IPV4}|[0-9a-f]{1,4}|(?<=::))`;
const ADDRESS = whole(String.raw`(?:${IPV6}|${IPV4})(?:/\d{1,3}(?![\d.]\d)|:\d{1,5})?`);
const PORT = /(?<=\.\d+):\d+$/;

export const address: Kind = {
  nouns: "ip|ipv4|ipv6|address|source|origin",
  is: (text) => isIP(text.replace(/\/\d{1,3}$/, "")) !== 0,
  find: (text) =>
    spansOf(
      text,
      ADDRESS,
      (typed) => !typed.replace(PORT, "").includes(":") || (address.is(typed) && typed !== "::"),
    ),
  normal(typed) {
    const [ip = "", prefix] = typed.replace(PORT, "").split("/");
    const isSix = isIPv6(ip);
    const plain = isSix
      ? new SocketAddress({ address: ip, family: "ipv6" }).address.replace(/^::ffff:(?=\d+\.)/, "")
      : ip;
    return prefix === undefined || prefix === (isSix ? "128" : "32") ? plain : `${plain}/${prefix}`;
  },
  nearMiss: (key) => (isIP(`${key}2`) ? `${key}2` : withOtherDigit(key)),
};

const LABEL = `[${LETTERS}][${LETTERS}-]{0,62}`;
const DOTTED = String.raw`${LABEL}(?:\.${LABEL}){1,12}`;
const ONE_DOTTED = entire(DOTTED);
const RESERVED_SUFFIX = /\.(?:example|test|invalid|onion)$/i;
const PRIVATE_SUFFIX = /\.(?:local|localdomain|lan|corp|internal|intranet|home|ad)$/i;

let tldts: typeof Tldts | undefined;

export function isPrivateName(text: string): boolean {
  return ONE_DOTTED().test(text) && PRIVATE_SUFFIX.test(text);
}

function isDomain(text: string): boolean {
  if (!ONE_DOTTED().test(text)) return false;
  // The list of suffixes would slow the start of every command.
  tldts ??= createRequire(import.meta.url)("tldts") as typeof Tldts;
  return RESERVED_SUFFIX.test(text) || isPrivateName(text) || tldts.parse(text).isIcann === true;
}

function withoutWww(name: string): string {
  return name.replace(/^www\./, "");
}

const SCHEME = /^[a-z][a-z\d+]{1,15}:\/\//i;
const REST = String.raw`[^\s<>"\x60*|]{0,2000}[^\s<>"\x60*|.,;:!?')\]}—]`;
const URLS = lazy(
  String.raw`${STARTS}(?:[a-z][a-z\d+]{1,15}://${REST}|(?<![/\\])${DOTTED}(?![${LETTERS}@])(?::\d{1,5})?(?:[/?]${REST}|/)?)`,
);

function hostOf(link: string): string {
  return /^(?:[^/?@]*@)?([^/?#:]*)/.exec(link.replace(SCHEME, ""))?.[1] ?? "";
}

export const domain: Kind = {
  nouns: "domain|url|site|website|server|host|hostname|fqdn|c2",
  is: (text) => isDomain(text.replace(/\.$/, "")) && !hasFileExtension(text),
  find: (text, { key }) =>
    spansOf(text, URLS, (typed) => {
      const name = hostOf(typed);
      return domain.is(name) || name.toLowerCase().includes(key.toLowerCase());
    }),
  normal(typed) {
    const name = hostOf(typed);
    return (domainToASCII(name) || name.toLowerCase()).replace(/\.$/, "");
  },
  resembles: (value, key) => withoutWww(value) === withoutWww(key),
  nearMiss: (key) => `not-${key}`,
};

export const url: Kind = {
  nouns: "url|uri|link|address|site|website",
  is: (text) =>
    !/\s/.test(text) &&
    (SCHEME.test(text) || (text.includes("/") && domain.is(text.split(/[:/]/, 1)[0] ?? ""))),
  find: (text) => spansOf(text, URLS, (typed) => url.is(typed) || domain.is(typed)),
  normal(typed, key) {
    const full = SCHEME.test(typed) ? typed : `${SCHEME.exec(key)?.[0] ?? "http://"}${typed}`;
    const href = (URL.canParse(full) ? new URL(full).href : full).toLowerCase().replace(/\/$/, "");
    return SCHEME.test(key) ? href : href.replace(SCHEME, "");
  },
  resembles(value, key) {
    const [ours = "", theirs = ""] = [value, key].map((one) => withoutWww(one.replace(SCHEME, "")));
    return ours === theirs || ours === theirs.split("/", 1)[0];
  },
  casedPart: (key) => key.replace(SCHEME, "").replace(/^[^/]*|\/$/g, ""),
  nearMiss: (key) => key.replace(/^((?:[^/]*\/\/)?)([^/:]*)/, "$1$2.example"),
};

const MAILBOX = String.raw`[${LETTERS}][${LETTERS}.+%#'-]{0,63}@${DOTTED}`;
const ALL_MAILBOXES = whole(MAILBOX);
// Directories do export a person's name, with its space, before the @.
const ONE_MAILBOX = entire(String.raw`(?:\p{Lu}\p{L}{1,30} (?=\p{Lu}))?${MAILBOX}`, "u");

export const mailbox: Kind = {
  nouns: "email|mail|mailbox|address|upn|sender|recipient|account|user",
  is: (text) => ONE_MAILBOX().test(text),
  find(text, { key }) {
    const withFirstName = ({ start, end }: Span): Span => {
      const typed = text.slice(start, end);
      const first = /(?<![\p{L}\d])\p{Lu}\p{Ll}+ $/u.exec(textBefore(text, start, 30))?.[0] ?? "";
      const isSurname = /^\p{Lu}\p{Ll}*@/u.test(typed) && typed.toLowerCase() !== key.toLowerCase();
      return { start: isSurname && !isOrdinary(first.trim()) ? start - first.length : start, end };
    };
    return [
      ...spansOf(text, ALL_MAILBOXES).map(withFirstName),
      ...spansOf(text, whole(literal(key))),
    ];
  },
  normal: (typed) => typed.toLowerCase().replace(/\s+/g, " "),
  nearMiss: (key) => `${key}.example`,
};
