// What mail clients forgive, and the parser does not.
import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";

const DEFAULT_CHARSET = "windows-1252";
const HEAD_BYTES = 2 ** 16;
const STRAY_LINE = /^(?![!-9;-~]+[ \t]*:|[ \t])(?=.)/gm;
const USUAL_HEADER = /^(from|to|cc|reply-to|subject|date|message-id|content-[a-z-]+):/gim;

/** Drops a byte-order mark and an mbox's first line, and reads bytes that name no charset. */
export function mended(bytes: Buffer): Buffer {
  const isUtf16 = /^(fffe|feff)/.test(bytes.toString("hex", 0, 2));
  const narrow = isUtf16 ? Buffer.from(iconv.decode(bytes, "utf-16")) : bytes;
  const [preamble = ""] =
    /^(?:\xef\xbb\xbf)?\s*(?:From (?! *:).*\r?\n)?/.exec(narrow.toString("latin1", 0, 1024)) ?? [];
  return withCharset(withWholeHeaders(narrow.subarray(preamble.length)));
}

/** The parser takes a stray line for the start of the body, and would lose the headers after it. */
function withWholeHeaders(message: Buffer): Buffer {
  const [block = ""] = message.toString("latin1", 0, HEAD_BYTES).split(/\n\r?\n/, 1);
  const end = [...block.matchAll(USUAL_HEADER)].at(-1)?.index ?? 0;
  const headers = block.slice(0, end).replace(STRAY_LINE, "X-Malformed: ");
  if (headers.length === end) return message;
  return Buffer.concat([Buffer.from(headers, "latin1"), message.subarray(end)]);
}

function withCharset(message: Buffer): Buffer {
  if (isUtf8(message)) return message;

  const text = message.toString("latin1");
  const end = /\n\r?\n/.exec(text)?.index ?? text.length;
  const declared = /charset="?([\w-]+)/i.exec(text)?.[1];
  const isUsable =
    declared !== undefined && !/^utf|ascii/i.test(declared) && iconv.encodingExists(declared);
  const asUtf8 = (part: Buffer): Buffer =>
    isUtf8(part) ? part : Buffer.from(iconv.decode(part, isUsable ? declared : DEFAULT_CHARSET));
  const body = message.subarray(end);
  // Recoding would change the hash of an attachment that is sent as it is.
  const isUndeclared =
    declared === undefined && !/^content-type:\s*(?!\s|text\/|multipart\/)/im.test(text);
  return Buffer.concat([asUtf8(message.subarray(0, end)), isUndeclared ? asUtf8(body) : body]);
}
