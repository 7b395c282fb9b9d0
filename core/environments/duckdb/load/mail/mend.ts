// What mail clients forgive, and the parser does not.
import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";

const DEFAULT_CHARSET = "windows-1252";

/** Drops a byte-order mark and an mbox's first line, and reads bytes that name no charset. */
export function mended(bytes: Buffer): Buffer {
  const isUtf16 = /^(fffe|feff)/.test(bytes.toString("hex", 0, 2));
  const narrow = isUtf16 ? Buffer.from(iconv.decode(bytes, "utf-16")) : bytes;
  const [preamble = ""] =
    /^(?:\xef\xbb\xbf)?\s*(?:From (?! *:).*\r?\n)?/.exec(narrow.toString("latin1", 0, 1024)) ?? [];
  const message = narrow.subarray(preamble.length);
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
