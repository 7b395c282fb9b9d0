import { cp, mkdir, readdir, readFile, realpath, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packageFile } from "../../core/base/system/package-files.ts";
import { run, temporaryWorkspace, type TemporaryWorkspace } from "../support/workspace.ts";

let place: TemporaryWorkspace;
let project: string;
let command: string;

async function succeed(program: string, args: string[], cwd = project) {
  const result = await run(program, args, { cwd, env: place.env });
  expect(result.status, result.stdout + result.stderr).toBe(0);
  return result;
}

/** What `npm install` makes of the tarball, except that dependencies are linked, not compiled anew. */
beforeAll(async () => {
  place = await temporaryWorkspace({ shared: true });
  project = join(place.folder, "project");
  const [source, installed] = [
    join(place.folder, "source"),
    join(project, "node_modules/groundseal"),
  ];
  const manifest = JSON.parse(await readFile(packageFile("package.json"), "utf8"));

  // Packing a copy with no scripts keeps `prepare` from rebuilding dist/ under the other tests.
  for (const name of manifest.files)
    await cp(packageFile(name), join(source, name), { recursive: true });
  await writeFile(join(source, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const types = ["-p", packageFile("tsconfig.types.json"), "--noCheck", "--outDir", "dist/types"];
  await succeed(packageFile("node_modules/.bin/tsc"), types, source);
  await succeed("npm", ["pack", "--offline", "--no-update-notifier"], source);
  const tarball = (await readdir(source)).find((name) => name.endsWith(".tgz"))!;
  await mkdir(installed, { recursive: true });
  await succeed("tar", ["-xzf", tarball, "--strip-components=1", "-C", installed], source);

  for (const name of [...Object.keys(manifest.dependencies), "@types/node"]) {
    const link = join(project, "node_modules", name);
    await mkdir(dirname(link), { recursive: true });
    await symlink(await realpath(packageFile("node_modules", name)), link);
  }
  command = join(installed, manifest.bin.groundseal);
});

afterAll(() => place.cleanup());

test("the installed command prints its help", async () => {
  expect((await succeed(command, ["--help"])).stdout).toContain("certify");
});

test("the installed command runs the demo", async () => {
  await succeed(command, ["demo", "copy"]);
  expect((await succeed("git", ["-C", "copy", "tag"])).stdout).toBe("triage/v1\n");
});

test("the installed library can be imported, with its types", async () => {
  const program = `
    import { openWorkspace, verifyDataset, type Workspace } from "groundseal";
    const workspace: Workspace = await openWorkspace(${JSON.stringify(place.root)});
    // @ts-expect-error An id is text.
    const id: number = workspace.id;
    console.log(id, typeof verifyDataset);`;
  await writeFile(join(project, "use.mts"), program);
  const options = ["--strict", "--module", "nodenext", "--skipLibCheck", "--types", "node"];
  await succeed(packageFile("node_modules/.bin/tsc"), [...options, "use.mts"]);
  expect((await succeed(process.execPath, ["use.mjs"])).stdout).toBe(
    `${place.workspace.id} function\n`,
  );
});

test("every package that the programs load can be required by a Node before 22.12", async () => {
  const dist = dirname(command);
  const packages = new Set<string>();
  for (const name of (await readdir(dist)).filter((file) => file.endsWith(".js"))) {
    const code = await readFile(join(dist, name), "utf8");
    for (const [, specifier] of code.matchAll(/\brequire\("([^."][^"]*)"\)/g))
      packages.add(specifier!);
  }
  // linkedom does without it.
  packages.delete("canvas");
  expect(packages).toContain("@temporalio/client");
  const program = `${JSON.stringify([...packages])}.forEach((name) => require(name))`;
  await succeed(process.execPath, ["--no-experimental-require-module", "--eval", program], dist);
});
