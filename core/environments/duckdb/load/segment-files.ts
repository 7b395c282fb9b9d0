import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { SEGMENT_ROWS } from "./source.ts";

const SEGMENT_BYTES = 512 * 2 ** 20;
const BUFFER_BYTES = 2 ** 20;
/** In UTF-8, no unit of a JavaScript string takes more. */
const MAX_BYTES_EACH = 3;
const NEWLINE = 0x0a;

/** Writes lines into one file for each segment. It blocks, as a child has nothing else to do. */
export class SegmentFiles {
  readonly files: string[] = [];
  /** The length of the longest line. */
  longest = 0;
  readonly #folder: string;
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  #buffered = 0;
  #segment = { file: "", rows: Infinity, bytes: 0 };

  constructor(folder: string) {
    this.#folder = folder;
  }

  add(line: string): void {
    if (this.#segment.rows >= SEGMENT_ROWS || this.#segment.bytes >= SEGMENT_BYTES) this.#begin();
    this.#segment.rows++;
    this.longest = Math.max(this.longest, line.length);
    const room = line.length * MAX_BYTES_EACH + 1;
    if (this.#buffered + room > BUFFER_BYTES) this.flush();
    if (room > BUFFER_BYTES) this.#append(Buffer.from(line));
    else this.#buffered += this.#buffer.write(line, this.#buffered);
    this.#buffer[this.#buffered++] = NEWLINE;
  }

  flush(): void {
    if (this.#buffered > 0) this.#append(this.#buffer.subarray(0, this.#buffered));
    this.#buffered = 0;
  }

  #append(bytes: Buffer): void {
    appendFileSync(this.#segment.file, bytes);
    this.#segment.bytes += bytes.length;
  }

  #begin(): void {
    this.flush();
    this.#segment = { file: join(this.#folder, `${this.files.length}.ndjson`), rows: 0, bytes: 0 };
    this.files.push(this.#segment.file);
  }
}
