// What mail clients forgive, and the parser does not.
import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { decoderFor, markedEncoding } from "../../../../base/workspace.ts";

const HEAD_BYTES = 2 ** 16;
const STRAY_LINE = /^(?![!-9;-~]+[ \t]*:|[ \t])(?=.)/gm;
const USUAL_HEADER = /^(from|to|cc|reply-to|subject|date|message-id|content-[a-z-]+):/gim;

/** Drops a byte-order mark and an mbox's first line, and repairs the headers. */
export function mended(bytes: Buffer): Buffer {
  const marked = markedEncoding(bytes) ?? "utf-8";
  const narrow = withLineFeeds(marked === "utf-8" ? bytes : Buffer.from(decoderFor(marked)(bytes)));
  const [preamble = ""] =
    /^(?:\xef\xbb\xbf)?\s*(?:From (?! *:).*\r?\n)?/.exec(narrow.toString("latin1", 0, 1024)) ?? [];
  return withUtf8Headers(withWholeHeaders(narrow.subarray(preamble.length)));
}

/** Old Macs ended lines with a carriage return alone, and the parser would see one long header. */
function withLineFeeds(message: Buffer): Buffer {
  if (message.subarray(0, -1).includes("\n")) return message;
  return Buffer.from(message.toString("latin1").replace(/\r\n?/g, "\n"), "latin1");
}

/** The parser takes a stray line for the start of the body, and would lose the headers after it. */
function withWholeHeaders(message: Buffer): Buffer {
  const block = headerBlock(message);
  const end = [...block.matchAll(USUAL_HEADER)].at(-1)?.index ?? 0;
  const headers = block.slice(0, end).replace(STRAY_LINE, "X-Malformed: ");
  if (headers.length === end) return message;
  return Buffer.concat([Buffer.from(headers, "latin1"), message.subarray(end)]);
}

/** Old programs wrote headers in the body's charset, with nothing to mark them. */
function withUtf8Headers(message: Buffer): Buffer {
  const headers = message.subarray(0, headerBlock(message).length);
  if (isUtf8(headers)) return message;
  const charset = /charset="?([\w-]+)/i.exec(message.toString("latin1", 0, HEAD_BYTES))?.[1] ?? "";
  if (/^utf|ascii/i.test(charset) || !iconv.encodingExists(charset)) return message;
  return Buffer.concat([
    Buffer.from(iconv.decode(headers, charset)),
    message.subarray(headers.length),
  ]);
}

function headerBlock(message: Buffer): string {
  return message.toString("latin1", 0, HEAD_BYTES).split(/\n\r?\n/, 1)[0] ?? "";
}

/** The message as one plain text, for when the parts that it announces cannot be found. */
export function asPlainText(message: Buffer): Buffer {
  const body = message.subarray(headerBlock(message).length);
  return Buffer.concat([Buffer.from("Content-Type: text/plain"), body]);
}
