import { lstat } from "node:fs/promises";
import { join } from "node:path";
import type { Problem } from "../../../schemas/error.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { listFolder, unlessMissing } from "../../base/system.ts";
import { hashFiles } from "./hash-files.ts";

export interface Scan {
  files: Map<string, Hash>;
  /** Where each file is on disk, which may spell its name in another Unicode form. */
  locations: Map<string, string>;
  /** Entries that would not be the same in every clone. Paths are relative to the folder. */
  problems: Problem[];
}

/** Hashes every file under a folder. Size and date are never trusted. */
export async function scanFolder(root: string): Promise<Scan> {
  const scan: Scan = { files: new Map(), locations: new Map(), problems: [] };
  if ((await unlessMissing(lstat(root)))?.isSymbolicLink()) scan.problems.push(link("."));
  else await collect(root, "", scan);
  const hashes = await hashFiles([...scan.locations.values()]);
  for (const [path, location] of scan.locations) scan.files.set(path, hashes.get(location) ?? "");
  return scan;
}

async function collect(folder: string, prefix: string, scan: Scan): Promise<void> {
  const spellings = new Map<string, string>();
  for (const entry of await listFolder(folder)) {
    const path = prefix + entry.name.normalize("NFC");
    const twin = spellings.get(path.toLowerCase());
    spellings.set(path.toLowerCase(), path);
    if (twin !== undefined) {
      const message = `differs from ${twin} only in letter case or Unicode form, and they are one file on macOS and Windows`;
      scan.problems.push({ code: "case-collision", path, message });
    } else if (/[\p{Cc}\\\uFFFD]|^\.git$/u.test(entry.name)) {
      scan.problems.push({
        code: "bad-name",
        path,
        message: "has a name that git or sha256sum cannot carry",
      });
    } else if (entry.isDirectory()) {
      await collect(join(folder, entry.name), `${path}/`, scan);
    } else if (entry.isFile()) {
      scan.locations.set(path, join(folder, entry.name));
    } else {
      scan.problems.push(link(path));
    }
  }
}

function link(path: string): Problem {
  return { code: "link", path, message: "is a link or a device; a dataset holds only plain files" };
}
