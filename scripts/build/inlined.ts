import { readFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { isAbsolute, join } from "node:path";
import { listFolder } from "../../core/base/system/files.ts";

const INLINED = [
  // Most commands need these, and finding their 200 files takes longer than Node's own start.
  "canonicalize",
  "commander",
  "diff",
  "fzstd",
  "picomatch",
  "simple-git",
  "yaml",
  "zod",
  // These are or need ES modules, which Node 22 cannot `require` before 22.12.
  "@observablehq/plot",
  "@secretlint/core",
  "@secretlint/secretlint-rule-preset-recommend",
  "hucre",
  "linkedom",
  "p-limit",
  "p-retry",
];

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;

/** Those packages are copied into the bundle with what they import. All others are left out. */
export function isExternal(specifier: string, importer = ""): boolean {
  if (isBuiltin(specifier)) return true;
  const isFile = specifier.startsWith(".") || isAbsolute(specifier);
  return !isFile && !INLINED.includes(specifier) && !PACKAGE_FOLDER.test(importer);
}

/** The licences of the packages that `files` are from, which ask to be shipped with every copy. */
export async function inlinedLicences(files: string[]): Promise<string> {
  const folders = new Map<string, string>();
  for (const file of files) {
    const [folder, name] = PACKAGE_FOLDER.exec(file) ?? [];
    if (folder && name) folders.set(name, folder);
  }
  return (await Promise.all([...folders].sort().map(licenceOf))).join("\n");
}

async function licenceOf([name, folder]: [string, string]): Promise<string> {
  const file = (await listFolder(folder)).find((entry) => /^licen[cs]e/i.test(entry.name));
  if (!file) throw new Error(`${name} is copied into dist/, and has no licence file.`);
  return `==== ${name}\n\n${await readFile(join(folder, file.name), "utf8")}`;
}
