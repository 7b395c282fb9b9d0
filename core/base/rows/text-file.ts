import { isAscii, isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { GroundsealError } from "../errors.ts";
import { unlessMissing } from "../system/files.ts";
import { withoutFence } from "./code-fence.ts";
import { MAX_ROW_LENGTH, rowTooLarge } from "./limits.ts";

type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252" | "latin1";

export interface TextFile {
  path: string;
  encoding: Encoding;
  /** The start of the text, from which its format is told. */
  head: string;
}

const HEAD_LENGTH = 4 * 2 ** 20;

const BINARY_FORMATS = [
  ["PK\x03\x04", "a spreadsheet or a zip archive"],
  ["\xd0\xcf\x11\xe0", "a spreadsheet"],
  ["PAR1\x15", "a Parquet file"],
  ["\x1f\x8b", "compressed with gzip"],
  ["\xff\xfe\0\0", "in UTF-32"],
] as const;

export async function openTextFile(path: string): Promise<TextFile> {
  const status = await unlessMissing(stat(path));
  if (!status) throw new GroundsealError("not-found", `${path} does not exist.`, "Check the path.");
  if (!status.isFile()) throw notText(path, status.isDirectory() ? "a folder" : "a pipe or device");
  const file = { path, encoding: await detectEncoding(path), head: "" };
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
  // Node 20's own TextDecoder reads Windows-1252 as Latin-1, which loses curly quotes and dashes.
  const decoder = (await import("iconv-lite")).default.getDecoder(encoding);
  let endedInReturn = false;
  for await (const bytes of readBytes(path)) {
    const decoded = decoder.write(bytes);
    const text: string = endedInReturn && decoded.startsWith("\n") ? decoded.slice(1) : decoded;
    endedInReturn = text.endsWith("\r");
    yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
  yield decoder.end() ?? "";
}

export async function* readLines(file: TextFile): AsyncGenerator<[text: string, line: number]> {
  let unfinished = "";
  let line = 1;
  for await (const chunk of readChunks(file)) {
    const pieces = chunk.split("\n");
    const last = pieces.pop() ?? "";
    for (const piece of pieces) {
      yield [unfinished + piece, line++];
      unfinished = "";
    }
    unfinished += last;
    if (unfinished.length > MAX_ROW_LENGTH) throw rowTooLarge(file.path, line);
  }
  if (unfinished !== "") yield [unfinished, line];
}

function readBytes(path: string): AsyncIterable<Buffer> {
  return createReadStream(path, { highWaterMark: 2 ** 18 });
}

async function detectEncoding(path: string): Promise<Encoding> {
  let carried: Buffer | undefined;
  let hasOther = false;
  for await (const chunk of readBytes(path)) {
    const wide = carried ? undefined : detectUtf16(path, chunk);
    if (wide) return wide;
    const bytes = carried?.length ? Buffer.concat([carried, chunk]) : chunk;
    const whole = bytes.subarray(0, startOfLastCharacter(bytes));
    carried = bytes.subarray(whole.length);
    hasOther ||= !isUtf8(whole);
  }
  if (!hasOther && isUtf8(carried ?? Buffer.alloc(0))) return "utf-8";
  await refuseMixedEncodings(path);
  return "windows-1252";
}

/** Where a character that may continue in the next chunk begins. */
function startOfLastCharacter(bytes: Buffer): number {
  const lead = bytes.subarray(-4).findLastIndex((byte) => byte >= 0xc0);
  return lead < 0 ? bytes.length : Math.max(bytes.length - 4, 0) + lead;
}

function detectUtf16(path: string, first: Buffer): Encoding | undefined {
  const start = first.toString("latin1", 0, 64);
  const binary = BINARY_FORMATS.find(([signature]) => start.startsWith(signature));
  if (binary) throw notText(path, binary[1]);
  if (/^(\xff\xfe|([^\0]\0){2})/.test(start)) return "utf-16le";
  if (/^(\xfe\xff|(\0[^\0]){2})/.test(start)) return "utf-16be";
  if (start.includes("\0")) throw notText(path, "binary");
  return undefined;
}

/** Read as Windows-1252, a UTF-8 file with one damaged line would be garbled on all the others. */
async function refuseMixedEncodings(path: string): Promise<void> {
  let isMixed = false;
  let damagedLine: number | undefined;
  for await (const [text, line] of readLines({ path, encoding: "latin1", head: "" })) {
    const bytes = Buffer.from(text, "latin1");
    if (isUtf8(bytes)) isMixed ||= !isAscii(bytes);
    else damagedLine ??= line;
  }
  if (!isMixed) return;
  throw new GroundsealError(
    "invalid-input",
    `${path}:${damagedLine ?? 1}: this line is not UTF-8, though other lines are.`,
    "Save the whole file as UTF-8.",
  );
}

function notText(path: string, what: string): GroundsealError {
  return new GroundsealError(
    "invalid-input",
    `${path} is ${what}.`,
    "Give a CSV, TSV, JSON, JSON Lines or YAML file, saved as UTF-8.",
  );
}
