import PostalMime, {
  type Address,
  type Attachment,
  type Email,
  type Header,
  type Mailbox,
} from "postal-mime";
import type { Shape } from "../../../../../schemas/loaded-evidence.ts";
import { unique } from "../../../../base/values.ts";
import { sha256 } from "../../../../base/data.ts";
import { INSTANT } from "../../shape.ts";
import { readContent, rootDomainOf } from "./content.ts";
import { asPlainText, mended } from "./mend.ts";

const TEXT = "VARCHAR";
const ID_DIGITS = 16;
const LIMITS = { maxNestingDepth: 64, maxHeadersSize: 2 * 2 ** 20, maxPartCount: 10_000 };

/** Mail programs write into these where a message was filed, which is often its label. */
const FILING_HEADERS = /^x-(gmail-labels|folder|filename|keywords|mozilla-keys)$/;

export const MAIL_COLUMNS = {
  id: TEXT,
  date: INSTANT,
  received: INSTANT,
  message_id: TEXT,
  subject: TEXT,
  sender: TEXT,
  sender_name: TEXT,
  sender_domain: TEXT,
  sender_root_domain: TEXT,
  recipients: [TEXT],
  reply_to: TEXT,
  reply_to_domain: TEXT,
  return_path: TEXT,
  body: TEXT,
  html: TEXT,
  links: [{ url: TEXT, domain: TEXT, root_domain: TEXT, text: TEXT }],
  attachments: [{ name: TEXT, type: TEXT, size: "BIGINT", sha256: TEXT }],
  headers: [{ name: TEXT, value: TEXT }],
} satisfies Record<string, Shape>;

export type MessageRow = Record<keyof typeof MAIL_COLUMNS, unknown>;

/** From the bytes alone, so that it says nothing of where the message was kept. */
export function messageIdOf(bytes: Uint8Array): string {
  return sha256(bytes).slice(0, ID_DIGITS);
}

export async function messageRow(bytes: Buffer): Promise<MessageRow> {
  const mail = await parsed(mended(bytes));
  const [sender] = mailboxes([mail.from]);
  const [replyTo] = addresses(mail.replyTo);
  const [address] = addresses([sender]);
  const [received] = datesIn(mail.headers, "received");
  return {
    id: messageIdOf(bytes),
    date: datesIn(mail.headers, "date")[0] ?? received,
    received,
    message_id: mail.messageId,
    subject: mail.subject ?? "",
    sender: address,
    sender_name: sender?.name ?? "",
    sender_domain: domainOf(address),
    sender_root_domain: rootDomainOf(domainOf(address)),
    recipients: unique([mail.to, mail.cc, mail.bcc].flatMap(addresses)),
    reply_to: replyTo,
    reply_to_domain: domainOf(replyTo),
    return_path: mail.returnPath?.toLowerCase(),
    ...readContent(mail.text, mail.html),
    html: mail.html,
    attachments: mail.attachments.map(described),
    headers: mail.headers
      .filter(({ key }) => !FILING_HEADERS.test(key))
      .map(({ key, value }) => ({ name: key, value })),
  };
}

async function parsed(message: Buffer): Promise<Email> {
  const mail = await PostalMime.parse(message, LIMITS);
  if (!mail.headers.some(({ key, value }) => /^[a-z][\w-]*$/.test(key) && value !== "")) {
    throw new Error("it has no headers");
  }
  const isMultipart = mail.headers.some(
    ({ key, value }) => key === "content-type" && /^multipart/i.test(value),
  );
  const isEmpty = (mail.text ?? mail.html ?? mail.attachments[0]) === undefined;
  if (!isMultipart || !isEmpty) return mail;
  return { ...mail, text: (await PostalMime.parse(asPlainText(message), LIMITS)).text };
}

function mailboxes(given: (Address | undefined)[]): Mailbox[] {
  return given.flatMap((each) => (each === undefined ? [] : (each.group ?? [each])));
}

function addresses(given: (Address | undefined)[] = []): string[] {
  return mailboxes(given).flatMap(({ address }) => (address ? [address.toLowerCase()] : []));
}

function domainOf(address = ""): string | null {
  return /@([^@]+)$/.exec(address)?.[1] ?? null;
}

function datesIn(headers: Header[], name: string): string[] {
  return headers.flatMap(({ key, value }) => (key === name ? (readMailDate(value) ?? []) : []));
}

function described({ filename, mimeType, content }: Attachment): object {
  const bytes = typeof content === "string" ? Buffer.from(content) : new Uint8Array(content);
  return { name: filename, type: mimeType, size: bytes.length, sha256: sha256(bytes) };
}

// `Date.parse` guesses at nonsense, and reads a time with no zone in the machine's own.
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const ZONE_HOURS: Partial<Record<string, number>> = {
  edt: -4,
  est: -5,
  cdt: -5,
  cst: -6,
  mdt: -6,
  mst: -7,
  pdt: -7,
  pst: -8,
};
const RFC_5322 =
  /\b(\d\d?)[ -]+([a-z]{3})[a-z]*[ -]+(\d{4}|\d\d),? +(\d\d?):(\d\d?)(?::(\d\d?))?(?: *([ap])m\b)? *(?:(?:gmt|utc)?([+-]\d\d):?(\d\d)|([a-z]+))?/;

/** As ISO 8601. A zone that is missing or unknown is UTC, as RFC 5322 (4.3) advises. */
export function readMailDate(text: string): string | undefined {
  const parts: (string | undefined)[] =
    RFC_5322.exec(text.toLowerCase().replace(/\s+/g, " ")) ?? [];
  const [, day, name = "", year, hour, minute, second = "0", half, hours, minutes, zone = ""] =
    parts;
  const month = MONTHS.indexOf(name);
  const written = Number(year);
  const fullYear = year?.length === 2 ? written + (written < 50 ? 2000 : 1900) : written;
  const fullHour = half ? (Number(hour) % 12) + (half === "p" ? 12 : 0) : Number(hour);
  const local = new Date(
    Date.UTC(fullYear, month, Number(day), fullHour, Number(minute), Number(second)),
  );
  if (month < 0 || fullYear < 1970 || local.getUTCDate() !== Number(day)) return undefined;
  const offset =
    hours === undefined
      ? (ZONE_HOURS[zone] ?? 0) * 60
      : Number(hours) * 60 + Number(minutes) * (hours.startsWith("-") ? -1 : 1);
  return new Date(local.getTime() - offset * 60_000).toISOString();
}
