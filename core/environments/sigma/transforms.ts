import type { Transform, WideEncoding } from "./modifiers.ts";
import { combinations } from "./pattern.ts";
import { RuleError } from "./rule-error.ts";
import type { Pattern, Piece } from "./tree.ts";

export const DASHES = ["-", "/", "–", "—", "―"];

/** A dash inside a word, as in `Invoke-Item` or `bin/sh`, starts no flag. */
const FLAG_DASH = new RegExp(`(?<!\\w)[${DASHES.join("")}]`);

const textOf = (text: string): Piece => ({ kind: "text", text });

/** Applies the modifiers that rewrite a value, in order. Each may make several of one. */
export function transformed(pattern: Pattern, transforms: readonly Transform[]): Pattern[] {
  let patterns = [pattern];
  let encoding: WideEncoding | undefined;
  for (const transform of transforms) {
    if (transform === "windash") {
      patterns = patterns.map((each) => each.flatMap(withAnyDash));
    } else if (transform === "base64" || transform === "base64offset") {
      patterns = patterns
        .flatMap(spellings)
        .map((each) => encode(plainText(each), encoding, true))
        .flatMap((bytes) => (transform === "base64" ? bytes.toString("base64") : atOffsets(bytes)))
        .map((text) => [textOf(text)]);
      encoding = undefined;
    } else {
      encoding = transform;
    }
  }
  return encoding ? patterns.flatMap(spellings).map((each) => widened(each, encoding)) : patterns;
}

function withAnyDash(piece: Piece): Pattern {
  if (piece.kind !== "text") return [piece];
  return piece.text
    .split(FLAG_DASH)
    .flatMap((text): Pattern => [{ kind: "dash" }, textOf(text)])
    .slice(1);
}

function spellings(pattern: Pattern): Pattern[] {
  const dashes = DASHES.map((dash) => [textOf(dash)]);
  return combinations(pattern.map((piece) => (piece.kind === "dash" ? dashes : [[piece]])));
}

function plainText(pattern: Pattern): string {
  const texts = pattern.map((piece) => {
    if (piece.kind === "text") return piece.text;
    throw new RuleError("a wildcard cannot be encoded in Base64. Escape it as \\* or \\?.");
  });
  return texts.join("");
}

function encode(text: string, encoding: WideEncoding | undefined, isStart: boolean): Buffer {
  if (encoding === undefined) return Buffer.from(text);
  const bytes = Buffer.from(encoding === "utf16" && isStart ? `\uFEFF${text}` : text, "utf16le");
  return encoding === "utf16be" ? bytes.swap16() : bytes;
}

/** With no Base64 after it, each byte of UTF-16 stands as one character. */
function widened(pattern: Pattern, encoding: WideEncoding): Pattern {
  return pattern.flatMap((piece, index) => {
    if (piece.kind !== "text") return piece.kind === "one" ? [piece, piece] : [piece];
    return [textOf(encode(piece.text, encoding, index === 0).toString("latin1"))];
  });
}

/** For each place in a group of three bytes, the characters that no neighbouring byte affects. */
function atOffsets(bytes: Buffer): string[] {
  if (bytes.length < 2) throw new RuleError("base64offset needs a value of two bytes or more.");
  return [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString("base64")
      .slice(Math.ceil((offset * 8) / 6), Math.floor(((offset + bytes.length) * 8) / 6)),
  );
}
