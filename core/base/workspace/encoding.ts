const UTF16_MARKS = { "utf-16le": "fffe", "utf-16be": "feff" } as const;

function encodingOf(bytes: Buffer): "utf-8" | keyof typeof UTF16_MARKS {
  const start = bytes.toString("hex", 0, 2);
  if (start === UTF16_MARKS["utf-16le"]) return "utf-16le";
  return start === UTF16_MARKS["utf-16be"] ? "utf-16be" : "utf-8";
}

/** A workspace file's text without its byte-order mark, or nothing if it is not Unicode. */
export function decodeText(bytes: Buffer): string | undefined {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Encodes an edited text as its original was, so that an edit touches nothing else. */
export function encodeLike(original: Buffer, text: string): Buffer {
  const encoding = encodingOf(original);
  if (encoding === "utf-8") {
    return Buffer.from(original.toString("hex", 0, 3) === "efbbbf" ? `\uFEFF${text}` : text);
  }
  const littleEndian = Buffer.from(`\uFEFF${text}`, "utf16le");
  return encoding === "utf-16le" ? littleEndian : littleEndian.swap16();
}
