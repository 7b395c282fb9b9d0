import { isUtf8 } from "node:buffer";
import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { Problem } from "../../../schemas/error.ts";
import { GroundsealError, systemCodeOf } from "../errors.ts";
import { unlessMissing } from "../system/files.ts";
import { giveTurn } from "../system/turns.ts";
import { decoderFor, markedEncoding, requireKnownEncoding } from "../workspace/encoding.ts";
import { MAX_ROW_LENGTH, rowTooLarge } from "./limits.ts";

export interface ReadOptions {
  /** Such as `windows-1251` or `shift_jis`. By default Unicode, or else Windows-1252. */
  encoding?: string;
  /** The sheet of a workbook that has several. */
  sheet?: string;
  /** Hears what was assumed about the file: its encoding, or where its header is. */
  onNote?: (note: Problem) => void;
}

export interface RowOptions extends ReadOptions {
  /** False for a file of a dataset, for which nobody can give `--encoding` or `--sheet`. */
  hasFlags?: boolean;
  /** Reads a workbook's times and numbers as they are stored, whatever their format hides. */
  isExact?: boolean;
}

export interface TextFile extends ReadOptions {
  path: string;
  encoding: string;
  /** The start of the text, from which its format is told. */
  head: string;
}

const HEAD_LENGTH = 4 * 2 ** 20;
/** V8 takes fresh memory from the system for every text of 128 KiB or more. */
const CHUNK_BYTES = 2 ** 16;
const FALLBACK = "windows-1252";
/** Windows-1252 has no character for these five bytes. */
const UNASSIGNED = /[\x81\x8d\x8f\x90\x9d]/g;
/** The ways to name an encoding, as the end of a piece of advice. */
export const BY_FLAG = ", or name its encoding with --encoding";
export const BY_SETTING = ", or name its encoding with `encoding` in environment.yaml";

export const ZIP_MARK = "PK\x03\x04";
export const PARQUET_MARK = "PAR1\x15";

const BINARY_FORMATS: [mark: string, what: string, hint?: string][] = [
  [ZIP_MARK, "a spreadsheet or a zip archive"],
  [
    "\xd0\xcf\x11\xe0",
    "a spreadsheet in Excel's old format (.xls), or one that is encrypted",
    "Save it without a password, as CSV or, for an import, as .xlsx.",
  ],
  [PARQUET_MARK, "a Parquet file"],
  ["\x1f\x8b", "compressed with gzip"],
  ["\xff\xfe\0\0", "in UTF-32"],
];

const OPENING_FENCE = /^(\s*)```[\w-]* *(?=\n)/;
const CLOSING_FENCE = /\n```\s*$/;

/** The first bytes of a file, which tell text from other formats. */
export async function readStart(path: string): Promise<Buffer> {
  const status = await unlessMissing(stat(path));
  if (!status) throw new GroundsealError("not-found", `${path} does not exist.`, "Check the path.");
  if (!status.isFile()) throw notText(path, status.isDirectory() ? "a folder" : "a pipe or device");
  return buffer(createReadStream(path, { end: 63 }));
}

/** `orNameIt` says how this file's encoding can be named, if it can. By default, as for evidence. */
export async function openTextFile(
  path: string,
  options: ReadOptions = {},
  orNameIt = BY_SETTING,
): Promise<TextFile> {
  const start = await readStart(path);
  const binary = BINARY_FORMATS.find(([mark]) => start.toString("latin1").startsWith(mark));
  if (binary) throw notText(path, binary[1], binary[2]);

  const { encoding: named, onNote } = options;
  const encoding = await (named === undefined
    ? defaultEncoding(path, start, onNote, orNameIt)
    : checkedEncoding(path, start, named));
  const file = { path, encoding, onNote, head: "" };
  for await (const chunk of readChunks(file)) {
    file.head += chunk;
    if (file.head.length >= HEAD_LENGTH) break;
  }
  return file;
}

/** The text in pieces, with no byte-order mark and with every line ending as `\n`. */
export function readChunks(file: TextFile): AsyncGenerator<string, void> {
  return withoutFence(decodeChunks(file));
}

async function* decodeChunks({ path, encoding }: TextFile): AsyncGenerator<string> {
  const decode = decoderFor(encoding);
  let endedInReturn = false;
  for await (const bytes of readBytes(path)) {
    let text = decode(bytes);
    if (encoding === FALLBACK) text = text.replace(UNASSIGNED, "\uFFFD");
    if (endedInReturn && text.startsWith("\n")) text = text.slice(1);
    endedInReturn = text.endsWith("\r");
    yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
}

export async function* readLines(file: TextFile): AsyncGenerator<[text: string, line: number]> {
  let line = 1;
  for await (const batch of readLineBatches(file)) for (const text of batch) yield [text, line++];
}

/** Many lines at a time, for readers to which awaiting each line costs as much as parsing it. */
export async function* readLineBatches(file: TextFile): AsyncGenerator<string[]> {
  let unfinished = "";
  let line = 1;
  for await (const chunk of readChunks(file)) {
    const [first = "", ...others] = chunk.split("\n");
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? "";
    line += lines.length;
    if (lines.length > 0) yield lines;
    if (unfinished.length > MAX_ROW_LENGTH) throw rowTooLarge(file.path, line);
  }
  if (unfinished !== "") yield [unfinished];
}

/** Each piece overwrites the last. A stream spends longer on waiting and on new buffers than on reading. */
async function* readBytes(path: string): AsyncGenerator<Buffer> {
  const piece = Buffer.allocUnsafe(CHUNK_BYTES);
  const file = openSync(path, "r");
  try {
    for (let length; (length = readSync(file, piece)) > 0;) {
      yield piece.subarray(0, length);
      await giveTurn();
    }
  } finally {
    closeSync(file);
  }
}

async function checkedEncoding(path: string, start: Buffer, named: string): Promise<string> {
  requireKnownEncoding(named);
  // A byte-order mark is the file's own word on its encoding.
  const encoding = markedEncoding(start) ?? named;
  if (await fits(path, encoding)) return encoding;
  const { line } = await findDamage(path, encoding);
  const hint = "Name the encoding that the file was saved in, or save it as UTF-8.";
  throw new GroundsealError(
    "invalid-input",
    `${path}:${line}: this line is not ${encoding}.`,
    hint,
  );
}

async function defaultEncoding(
  path: string,
  start: Buffer,
  onNote: ReadOptions["onNote"],
  orNameIt: string,
): Promise<string> {
  if (/^(\xff\xfe|([^\0]\0){2})/.test(start.toString("latin1"))) return "utf-16le";
  if (/^(\xfe\xff|(\0[^\0]){2})/.test(start.toString("latin1"))) return "utf-16be";
  if (start.includes(0)) {
    const isParquet = start.toString("latin1").startsWith("PARE");
    throw notText(path, isParquet ? "an encrypted Parquet file" : "binary");
  }
  if (await isAllUtf8(path)) return "utf-8";
  // Read as Windows-1252, a UTF-8 file with one damaged line would be garbled on all the others.
  const { line, isPartial } = await findDamage(path, "utf-8");
  if (isPartial) {
    const message = `${path}:${line}: this line is not UTF-8, though other lines are.`;
    throw new GroundsealError("invalid-input", message, `Save it all as UTF-8${orNameIt}.`);
  }
  const message = `it is not UTF-8, so it was read as Windows-1252. If that is wrong, save it as UTF-8${orNameIt}.`;
  onNote?.({ path, message });
  return FALLBACK;
}

/** Builds no text, and so is many times faster than decoding. */
async function isAllUtf8(path: string): Promise<boolean> {
  let rest = Buffer.alloc(0);
  for await (const chunk of readBytes(path)) {
    const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    // The last character may go on in the next chunk.
    const isWhole = (bytes.at(-1) ?? 0) < 0x80;
    const end = isWhole ? bytes.length : bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
    if (end < 0 || !isUtf8(bytes.subarray(0, end))) return false;
    rest = Buffer.from(bytes.subarray(end));
  }
  return isUtf8(rest);
}

async function fits(path: string, encoding: string): Promise<boolean> {
  const decode = decoderFor(encoding, { fatal: true });
  try {
    for await (const bytes of readBytes(path)) decode(bytes);
    decode(undefined, true);
    return true;
  } catch (error) {
    if (systemCodeOf(error) === "ERR_ENCODING_INVALID_ENCODED_DATA") return false;
    throw error;
  }
}

/** The first line that does not fit an encoding, and whether others do with more than ASCII. */
async function findDamage(
  path: string,
  encoding: string,
): Promise<{ line: number; isPartial: boolean }> {
  let [last, isPartial] = [1, false];
  let damaged: number | undefined;
  for await (const [text, line] of readLines({ path, encoding, head: "" })) {
    last = line;
    if (text.includes("\uFFFD")) damaged ??= line;
    else isPartial ||= /\P{ASCII}/u.test(text);
  }
  // If no line shows it, the file ends in the middle of a character.
  return { line: damaged ?? last, isPartial };
}

function notText(
  path: string,
  what: string,
  hint = "Give a CSV, TSV, JSON, JSON Lines or YAML file, saved as UTF-8.",
): GroundsealError {
  return new GroundsealError("invalid-input", `${path} is ${what}.`, hint);
}

/** Text copied from a chat or a page may stand in a Markdown fence. Lines keep their numbers. */
async function* withoutFence(chunks: AsyncIterable<string>): AsyncGenerator<string, void> {
  let isFenced: boolean | undefined;
  // The closing fence may straddle the last two chunks, so those are held back.
  const held: string[] = [];
  for await (const chunk of chunks) {
    const isFirst = isFenced === undefined;
    isFenced ??= OPENING_FENCE.test(chunk);
    if (!isFenced) yield chunk;
    else if (chunk !== "") held.push(isFirst ? chunk.replace(OPENING_FENCE, "$1") : chunk);
    if (held.length > 2) yield* held.splice(0, 1);
  }
  if (isFenced) yield held.join("").replace(CLOSING_FENCE, "\n");
}
