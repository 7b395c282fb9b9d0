import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Snapshot } from "../integrity/snapshot.ts";
import { sha256 } from "../../base/system/hash.ts";
import { decodeText, encodeLike } from "../../base/workspace/encoding.ts";
import { datasetPath } from "../../base/workspace/layout.ts";
import { writeWorkspaceFile, type Workspace } from "../../base/workspace/workspace.ts";

/** Changes to a dataset's files, held back until all of them are known to be possible. */
export class DatasetEdit {
  readonly #snapshot: Snapshot;
  readonly #contents = new Map<string, Buffer | undefined>();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
  }

  /** A file that does not exist starts empty. One that does keeps its encoding. */
  async change(path: string, edit: (text: string) => string): Promise<void> {
    const original =
      this.#contents.get(path) ??
      (this.#snapshot.files.has(path) ? await this.#snapshot.read(path) : Buffer.alloc(0));
    this.#contents.set(path, encodeLike(original, edit(decodeText(original) ?? "")));
  }

  remove(path: string): void {
    this.#contents.set(path, undefined);
  }

  /** Writes what differs, in the order that it was first changed, and returns those paths. */
  async write(workspace: Workspace): Promise<string[]> {
    const written: string[] = [];
    for (const [inside, content] of this.#contents) {
      if ((content && sha256(content)) === this.#snapshot.files.get(inside)) continue;
      const path = datasetPath(this.#snapshot.dataset, inside);
      if (content) await writeWorkspaceFile(workspace, path, content);
      else await rm(join(workspace.root, path));
      written.push(path);
    }
    return written;
  }
}
