import { execFileSync } from "node:child_process";
import { mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { hashFiles } from "../../../core/dataset/integrity/hash-files.ts";

const MEBIBYTE = 1 << 20;
// Enough to be shared between threads, with files on both sides of every chunk and size limit.
const SIZES = [0, 1, 131_072, 131_073, 16 * MEBIBYTE, 16 * MEBIBYTE + 1, ...Array(20).fill(5e6)];

let folder: string;
let files: string[];

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "groundseal-test-"));
  files = SIZES.map((_, index) => join(folder, `${index}.bin`));
  for (const [index, file] of files.entries())
    await writeFile(file, Buffer.alloc(SIZES[index], `file number ${index}.`));
});
afterAll(() => rm(folder, { recursive: true }));

it("gives every file the hash that sha256sum gives it, whichever thread read it", async () => {
  const hashes = await hashFiles(files);
  expect(files.map((file) => `${hashes.get(file)}  ${file}\n`).join("")).toBe(
    execFileSync("sha256sum", files, { encoding: "utf8" }),
  );
});

it("fails if a file became a link after it was listed", async () => {
  const link = join(folder, "link");
  await symlink(files[1]!, link);
  await expect(hashFiles([...files, link])).rejects.toMatchObject({ code: "ELOOP" });
});
