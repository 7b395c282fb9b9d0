import { quote } from "../../base/values.ts";
import { RuleError } from "./rule-error.ts";
import type { Pattern, Piece, Position } from "./tree.ts";
import type { Transform, WideEncoding } from "./modifiers.ts";

export type Placeholders = Readonly<Record<string, readonly string[]>>;

const MAX_SPELLINGS = 5000;
const MAX_SPELLED_LENGTH = 1_000_000;
const ANY: Piece = { kind: "any" };

/** A backslash escapes a wildcard or a backslash. Before anything else it is itself. */
function readPattern(text: string): Pattern {
  const pattern: Pattern = [];
  for (const [token, escaped] of text.matchAll(/\\([*?\\])|[*?\\]|[^*?\\]+/g)) {
    const last = pattern.at(-1);
    if (token === "*") pattern.push(ANY);
    else if (token === "?") pattern.push({ kind: "one" });
    else if (last?.kind === "text") last.text += escaped ?? token;
    else pattern.push({ kind: "text", text: escaped ?? token });
  }
  return pattern;
}

/** With placeholders, one pattern for each way to fill them. Without, `%name%` is plain text. */
export function readPatterns(text: string, placeholders?: Placeholders): Pattern[] {
  if (!placeholders) return [readPattern(text)];
  const tokens = [...text.matchAll(/\\%|%([^%\\]+)%|%|(?:\\[^%]|\\$|[^%\\])+/g)];
  return combinations(
    tokens.map(([token, name]) => {
      if (name === undefined) return [readPattern(token === "\\%" ? "%" : token)];
      const values = Object.hasOwn(placeholders, name) ? placeholders[name] : undefined;
      if (values) return values.map(readPattern);
      throw new RuleError(
        `the placeholder ${quote(token)} is not in the environment's \`sigma.placeholders\`.`,
      );
    }),
  );
}

/** Every pattern made of one choice from each list, in order. */
function combinations(choices: readonly Pattern[][]): Pattern[] {
  const count = choices.reduce((product, { length }) => product * length, 1);
  const length = choices.reduce((total, [first]) => total + JSON.stringify(first).length, 0);
  if (count > MAX_SPELLINGS || count * length > MAX_SPELLED_LENGTH) {
    throw new RuleError("a value has too many spellings. Use fewer flags or placeholders in it.");
  }
  return choices.reduce<Pattern[]>(
    (starts, ends) => starts.flatMap((start) => ends.map((end) => start.concat(end))),
    [[]],
  );
}

export function placed(pattern: Pattern, position?: Position): Pattern {
  const before = position === "contains" || position === "endswith" ? [ANY] : [];
  const after = position === "contains" || position === "startswith" ? [ANY] : [];
  return [...before, ...pattern, ...after];
}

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
