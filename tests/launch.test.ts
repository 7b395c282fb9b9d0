import { existsSync, readFileSync } from "node:fs";
import { cp, mkdtemp, readdir, rm, symlink, truncate } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bytecodeName } from "../cli/bytecode.ts";
import { packageFile } from "../core/base/system/package-files.ts";
import { run } from "./support/workspace.ts";

test("bytecode is found only for the same source, system and build of Node", () => {
  const source = readFileSync(packageFile("dist", "main.js"));
  const isFound = (name: string) => existsSync(packageFile("dist", "bytecode", name));
  const { platform, arch, versions } = process;
  const foundWith = (other: object) =>
    isFound(bytecodeName(source, { platform, arch, versions, ...other }));
  expect(foundWith({})).toBe(true);
  expect(isFound(bytecodeName(Buffer.from(source).reverse()))).toBe(false);
  expect(foundWith({ platform: "aix" })).toBe(false);
  expect(foundWith({ arch: "s390" })).toBe(false);
  expect(foundWith({ versions: { ...versions, openssl: "0" } })).toBe(false);
});

test("the command runs through a link, with its bytecode cut off or missing", async () => {
  const folder = await mkdtemp(join(tmpdir(), "groundseal-launch-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  await cp(packageFile("dist"), join(folder, "dist"), { recursive: true });
  await cp(packageFile("package.json"), join(folder, "package.json"));
  await symlink(packageFile("node_modules"), join(folder, "node_modules"));
  await symlink(join(folder, "dist", "cli.js"), join(folder, "groundseal"));
  const help = () => run(process.execPath, [join(folder, "groundseal"), "--help"], { cwd: folder });
  const shown = { status: 0, stdout: expect.stringContaining("certify") };

  const bytecode = join(folder, "dist", "bytecode");
  for (const name of await readdir(bytecode)) await truncate(join(bytecode, name), 200);
  expect(await help()).toMatchObject(shown);
  await rm(bytecode, { recursive: true });
  expect(await help()).toMatchObject(shown);
});
