// The one place where the bytes of a file become text.
import { StringDecoder } from "node:string_decoder";
import { GroundsealError } from "../errors.ts";

const BYTE_ORDER_MARKS = { "utf-8": "efbbbf", "utf-16le": "fffe", "utf-16be": "feff" };

/**
 * Decodes a text piece by piece, and drops its byte-order mark. Bytes that do not fit the encoding
 * become U+FFFD, or with `fatal` an error.
 */
export function decoderFor(
  encoding: string,
  { fatal = false } = {},
): (bytes?: Uint8Array, isLast?: boolean) => string {
  const decoder = new TextDecoder(encoding, { fatal });
  if (decoder.encoding === "utf-8" && !fatal) return utf8Decoder();
  return (bytes, isLast = false) => decoder.decode(bytes, { stream: !isLast });
}

/** Piece by piece, `TextDecoder` goes through UTF-16, and takes several times as long as this. */
function utf8Decoder(): (bytes?: Uint8Array, isLast?: boolean) => string {
  const decoder = new StringDecoder("utf8");
  let isAtStart = true;
  return (bytes = new Uint8Array(), isLast = false) => {
    const text = isLast ? decoder.end(bytes) : decoder.write(bytes);
    const hasMark = isAtStart && text.startsWith("\uFEFF");
    isAtStart &&= text === "";
    return hasMark ? text.slice(1) : text;
  };
}

export function requireKnownEncoding(name: string): void {
  try {
    decoderFor(name);
  } catch {
    const hint = "Give a name such as utf-8, utf-16le, windows-1251, shift_jis, gbk or euc-kr.";
    throw new GroundsealError("usage", `${JSON.stringify(name)} is no known encoding.`, hint);
  }
}

/** The encoding that a text's byte-order mark states, if it has one. */
export function markedEncoding(bytes: Buffer): string | undefined {
  const start = bytes.toString("hex", 0, 3);
  return Object.entries(BYTE_ORDER_MARKS).find(([, mark]) => start.startsWith(mark))?.[0];
}

/** A workspace file's text, or nothing if it is not Unicode. */
export function decodeText(bytes: Buffer): string | undefined {
  try {
    return decoderFor(markedEncoding(bytes) ?? "utf-8", { fatal: true })(bytes, true);
  } catch {
    return undefined;
  }
}

/** Encodes an edited text as its original was, so that an edit touches nothing else. */
export function encodeLike(original: Buffer, text: string): Buffer {
  const encoding = markedEncoding(original);
  if (encoding === undefined) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}
