import { messageOf } from "../../../base/errors.ts";
import {
  MAX_ROW_LENGTH,
  readChunks,
  readLineBatches,
  rowTooLarge,
  type TextFile,
} from "../../../base/reading.ts";
import { isObject } from "../../../base/data.ts";
import { unusable } from "../../engine/unusable.ts";

/** How CloudTrail and Azure Monitor wrap their events. */
const WRAPPER = /^\s*\{\s*"[Rr]ecords"\s*:\s*\[/;

export interface JsonRecord {
  /** On one line, with its numbers as they were written. */
  text: string;
  value: Record<string, unknown>;
}

/**
 * The objects of a JSON Lines file, of a JSON array, or of `{"Records": […]}`. They come a chunk at
 * a time, since awaiting each one costs as much as parsing it.
 */
export async function* readJsonRecords(file: TextFile): AsyncGenerator<Iterable<JsonRecord>> {
  if (isOneToALine(file.head)) {
    let firstLine = 1;
    for await (const lines of readLineBatches(file)) {
      yield parseLines(file.path, lines, firstLine);
      firstLine += lines.length;
    }
    return;
  }
  const splitter = new RecordSplitter(file.path);
  for await (const chunk of readChunks(file)) yield splitter.take(chunk);
  splitter.end();
}

function isOneToALine(head: string): boolean {
  const [first = ""] = head.trimStart().split("\n", 1);
  return /^\{.*\}\s*$/s.test(first) && !WRAPPER.test(first) && !/\}\s*\{/.test(first);
}

function parseRecord(path: string, text: string, line: number): JsonRecord {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw unusable({ path, line, message: `is not JSON: ${messageOf(error)}` });
  }
  if (!isObject(value)) {
    throw unusable({ path, line, message: "is not a JSON object" });
  }
  return { text: withWholeCharacters(text), value };
}

/** Logs cut text in the middle of a surrogate pair, and DuckDB refuses the half that is left. */
export function withWholeCharacters(json: string): string {
  if (!json.includes("\\u") || !/\\ud[89a-f]/i.test(json)) return json;
  return json.replace(/\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\./gi, (escape, half?: string) =>
    half === undefined ? escape : "\\ufffd",
  );
}

function* parseLines(path: string, lines: string[], firstLine: number): Generator<JsonRecord> {
  for (const [index, text] of lines.entries()) {
    if (text.trim() !== "") yield parseRecord(path, text, firstLine + index);
  }
}

/**
 * Finds where each object begins and ends, without holding the whole file, so that `JSON.parse`
 * can read it and DuckDB gets its text. @streamparser/json took 8 times as long as `JSON.parse` on
 * 2,900 CloudTrail events, and does not give the text.
 */
class RecordSplitter {
  readonly #path: string;
  #line = 1;
  /** What must still close the lists and wrappers around the records. */
  readonly #closers: string[] = [];
  #record = { text: "", line: 1, depth: 0 };
  #state: "plain" | "string" | "escape" = "plain";

  constructor(path: string) {
    this.#path = path;
  }

  *take(chunk: string): Generator<JsonRecord> {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const character = chunk.charAt(at);
      if (character === "\n") this.#line++;
      if (this.#record.depth === 0) {
        this.#takeBetween(character);
        start = at;
      } else if (this.#state !== "plain") this.#takeInString(character);
      else if (character === '"') this.#state = "string";
      else if (character === "[" && this.#record.depth === 1) {
        const isWrapper = WRAPPER.test(this.#record.text + chunk.slice(start, at + 1));
        if (isWrapper) this.#closers.push("}", "]");
        this.#record.depth = isWrapper ? 0 : 2;
      } else if (character === "{" || character === "[") this.#record.depth++;
      else if ((character === "}" || character === "]") && --this.#record.depth === 0) {
        const whole = this.#record.text + chunk.slice(start, at + 1);
        const { text, value } = parseRecord(this.#path, whole, this.#record.line);
        yield { text: text.replaceAll("\n", " "), value };
      }
    }
    if (this.#record.depth > 0) this.#record.text += chunk.slice(start);
    if (this.#record.text.length > MAX_ROW_LENGTH) throw rowTooLarge(this.#path, this.#record.line);
  }

  end(): void {
    if (this.#record.depth > 0) this.#refuse("this object is never closed", this.#record.line);
    if (this.#closers.length > 0) this.#refuse("the file ends before its list does");
  }

  #takeBetween(character: string): void {
    if (character === "{") this.#record = { text: "", line: this.#line, depth: 1 };
    else if (character === "[") this.#closers.push("]");
    else if (character === this.#closers.at(-1)) this.#closers.pop();
    else if (!/[\s,]/.test(character)) this.#refuse(`expected a JSON object, found ${character}`);
  }

  #takeInString(character: string): void {
    if (this.#state === "escape") this.#state = "string";
    else if (character === "\\") this.#state = "escape";
    else if (character === '"') this.#state = "plain";
  }

  #refuse(message: string, line = this.#line): never {
    throw unusable({ path: this.#path, line, message });
  }
}
