import { createReadStream } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Hash } from "../../../../../schemas/primitives.ts";
import { snapshotOf, type Snapshot } from "../../../../dataset/integrity.ts";
import { sha256 } from "../../../../base/data.ts";
import { ENVIRONMENT } from "../files.ts";

/** The environment's files while they are being made, outside the dataset. */
export class DraftFolder {
  readonly #dataset: string;
  readonly #root: string;
  readonly #hashes = new Map<string, Hash>();

  /** `root` stands for the dataset's folder. */
  constructor(dataset: string, root: string) {
    this.#dataset = dataset;
    this.#root = root;
  }

  async write(inside: string, text: string): Promise<void> {
    const path = `${ENVIRONMENT}/${inside}`;
    await mkdir(dirname(join(this.#root, path)), { recursive: true });
    await writeFile(join(this.#root, path), text, { flush: true });
    this.#hashes.set(path, sha256(text));
  }

  writeLines(inside: string, rows: readonly unknown[]): Promise<void> {
    return this.write(inside, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }

  snapshot(): Snapshot {
    const files = new Map(this.#hashes);
    return snapshotOf(this.#dataset, files, (path) => createReadStream(join(this.#root, path)));
  }
}
