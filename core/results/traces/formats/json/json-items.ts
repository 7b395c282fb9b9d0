import type { Log, Warn } from "../format.ts";
import { logText, trimmedRange } from "./log-text.ts";
import { closeJson, parseRecord, tryRecord } from "./parse-record.ts";
import { GroundsealError } from "../../../../base/errors.ts";
import { MAX_NESTING, MAX_RECORD_BYTES, nestedTooDeeply, recordTooLarge } from "./limits.ts";

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const LONGEST_KEY = 200;

export interface JsonItem {
  value: unknown;
  index: number;
  /** Absent if the log had to be unpacked or decoded, or if the item is cut off. */
  bytes?: { start: number; end: number };
  /** The log ends within this item, which was closed after its last whole value. */
  isCutOff?: true;
}

/**
 * The elements of the list at a path of keys (`[]` is the top), one at a time, or none if there is
 * no such list. An object there yields each member as an object of its own.
 */
export async function* jsonItems(
  log: Log,
  path: readonly string[],
  warn: Warn,
): AsyncGenerator<JsonItem> {
  const { chunks, offset } = await logText(log);
  const scanner = new ItemScanner(log.name, path);
  let index = 0;
  for await (const chunk of chunks) {
    for (const item of scanner.scan(chunk)) {
      const text = item.content.toString();
      if (text.trim() === "") continue;
      const where = `${log.name} at /${[...path, index].join("/")}`;
      const value = parseRecord(scanner.isObject ? `{${text}}` : text, where);
      yield {
        value,
        index: index++,
        ...(offset !== undefined && {
          bytes: trimmedRange(text, offset + item.start, item.content),
        }),
      };
    }
    // Only after the top list can more text be told from the rest of the document.
    if (scanner.state === "absent" || (scanner.state === "finished" && path.length > 0)) return;
  }
  if (scanner.state === "finished") return;
  warn(`${log.name} is cut off. It was read as far as it goes.`);
  const rest = (scanner.isObject ? "{" : "") + scanner.rest().content.toString();
  const closed = closeJson(rest);
  const value = tryRecord(closed ?? rest, log.name);
  if (value !== undefined) yield { value, index, ...(closed !== undefined && { isCutOff: true }) };
}

interface RawItem {
  content: Buffer;
  start: number;
}

/**
 * Finds the elements of the list or object at a path of keys, and their bytes, without parsing
 * anything. @streamparser/json was no faster on a 4 MB tau-bench log (65 ms against 54, parsing
 * included), and stops at the first NaN, which Python's harnesses write.
 */
class ItemScanner {
  state: "seeking" | "inside" | "finished" | "absent" = "seeking";
  isObject = false;
  readonly #name: string;
  readonly #path: readonly string[];
  /** The last string seen at each level on the way: before a bracket, that is its key. */
  readonly #keys: string[] = [];
  #depth = 0;
  #inString = false;
  #isEscaped = false;
  #position = 0;
  #start = 0;
  #parts: Buffer[] = [];

  constructor(name: string, path: readonly string[]) {
    this.#name = name;
    this.#path = path;
  }

  *scan(chunk: Buffer): Generator<RawItem> {
    if (this.state === "finished") this.#requireBlank(chunk);
    for (let at = this.#nextMark(chunk, 0); at >= 0; at = this.#nextMark(chunk, at + 1)) {
      const byte = chunk[at];
      if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        this.#open(byte, at);
        continue;
      }
      if (this.state === "inside" && this.#depth === this.#path.length + 1) {
        yield this.#cut(chunk, at);
        if (byte !== COMMA) this.state = "finished";
      }
      if (byte !== COMMA && --this.#depth === 0 && this.state === "seeking") this.state = "absent";
      if (this.#depth === 0 && this.#path.length === 0) this.#requireBlank(chunk.subarray(at + 1));
      if (this.state === "finished" || this.state === "absent") return;
    }
    if (this.state === "inside") {
      this.#parts.push(chunk.subarray(Math.max(0, this.#start - this.#position)));
      if (this.#position - this.#start > MAX_RECORD_BYTES) throw recordTooLarge(this.#name);
    }
    this.#position += chunk.length;
  }

  /** What follows the last whole element. */
  rest(): RawItem {
    return { content: Buffer.concat(this.#parts), start: this.#start };
  }

  /** Two logs that were joined would otherwise lose the second without a word. */
  #requireBlank(bytes: Buffer): void {
    if (bytes.toString().trim() === "") return;
    const message = `${this.#name} has more text after its list ends.`;
    throw new GroundsealError("invalid-input", message, "Keep each log in a file of its own.");
  }

  #open(byte: number, at: number): void {
    const isTarget =
      this.state === "seeking" &&
      this.#depth === this.#path.length &&
      this.#path.every((key, level) => this.#keys[level] === key);
    if (isTarget) {
      this.state = "inside";
      this.isObject = byte === OPEN_OBJECT;
      this.#start = this.#position + at + 1;
    }
    this.#keys[this.#depth] = "";
    if (++this.#depth > MAX_NESTING) throw nestedTooDeeply(this.#name);
  }

  #cut(chunk: Buffer, end: number): RawItem {
    this.#parts.push(chunk.subarray(Math.max(0, this.#start - this.#position), end));
    const item = this.rest();
    this.#parts = [];
    this.#start = this.#position + end + 1;
    return item;
  }

  /** The next bracket or comma outside a string, or -1. */
  #nextMark(chunk: Buffer, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at];
      if (this.#inString) at = this.#skipString(chunk, at);
      else if (byte === QUOTE) {
        this.#inString = true;
        this.#keys[this.#depth - 1] = "";
      } else if (isMark(byte)) return at;
    }
    return -1;
  }

  #skipString(chunk: Buffer, from: number): number {
    let at = this.#isEscaped ? from + 1 : from;
    while (at < chunk.length && chunk[at] !== QUOTE) at += chunk[at] === BACKSLASH ? 2 : 1;
    this.#isEscaped = at > chunk.length;
    this.#inString = at >= chunk.length;
    if (this.#depth <= this.#path.length) {
      const key = (this.#keys[this.#depth - 1] ?? "") + chunk.toString("latin1", from, at);
      this.#keys[this.#depth - 1] = key.slice(0, LONGEST_KEY);
    }
    return at;
  }
}

function isMark(byte: number | undefined): boolean {
  const isOpening = byte === OPEN_LIST || byte === OPEN_OBJECT;
  return isOpening || byte === COMMA || byte === CLOSE_LIST || byte === CLOSE_OBJECT;
}
