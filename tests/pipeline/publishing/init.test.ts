import { existsSync } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { findSigner } from "../../../core/base/records/signer.ts";
import { initWorkspace } from "../../../core/pipeline/setup/init.ts";
import { readSettings } from "../../../core/base/workspace/settings.ts";
import { openWorkspace } from "../../../core/base/workspace/workspace.ts";
import { Initialisation } from "../../../schemas/signers.ts";
import { MAINTAINER, temporaryWorkspace } from "../../support/workspace.ts";

afterEach(() => vi.unstubAllEnvs());

describe("init", () => {
  test("on a machine with no key, it makes one, a repository and a first commit, once", async () => {
    const place = await temporaryWorkspace();
    delete place.env.GROUNDSEAL_KEY;
    const root = join(place.folder, "new", "benchmarks");
    const first = Initialisation.parse((await place.cli("init", root, "--json")).json);
    expect(first).toMatchObject({ madeKey: true, madeRepository: true, roles: ["maintainer"] });
    expect(first.keyFile).toBe(join(place.env.XDG_CONFIG_HOME!, "groundseal", "id_ed25519"));
    expect((await stat(first.keyFile)).mode & 0o077).toBe(0);
    expect(await readSettings(await openWorkspace(root))).toMatchObject({ version: 1 });

    const second = (await place.cli("init", root, "--json")).json;
    expect(second).toEqual({ ...first, madeKey: false, madeRepository: false, written: [] });
    expect(await place.git("-C", root, "status", "--porcelain")).toBe("");
    expect(await place.git("-C", root, "rev-list", "--count", "HEAD")).toBe("1");
  });

  test("inside a repository, it keeps what files hold and commits nothing", async () => {
    const place = await temporaryWorkspace();
    const ignore = await place.write("bench/.gitignore", "node_modules");
    const settings = await place.write("bench/groundseal.yaml", "version: 1\n");
    const result = await initWorkspace(join(place.root, "bench"), { key: place.signer.keyFile });
    expect(result.madeRepository).toBe(false);
    expect(await readFile(ignore, "utf8")).toMatch(/^node_modules\n.*\n\.groundseal\/\n$/);
    expect(await readFile(settings, "utf8")).toBe("version: 1\n");
    expect(await place.git("rev-list", "--count", "HEAD")).toBe("1");
  });

  test("in a folder that the repository around it ignores, it makes its own", async () => {
    const place = await temporaryWorkspace();
    await place.write(".gitignore", "scratch/\n");
    const result = await initWorkspace(join(place.root, "scratch"), { key: place.signer.keyFile });
    expect(result.madeRepository).toBe(true);
  });

  test("nobody becomes a maintainer of an existing workspace by running it", async () => {
    const place = await temporaryWorkspace();
    const { name, keyFile } = await place.newSigner("newcomer@example.com");
    expect(await initWorkspace(place.root, { key: keyFile, email: name })).toMatchObject({
      roles: [],
      written: [],
    });
  });

  test("without an address or with a missing key, it makes nothing", async () => {
    const place = await temporaryWorkspace();
    const root = join(place.folder, "new");
    await expect(initWorkspace(root, { key: place.signer.keyFile })).rejects.toThrow("user.email");
    await expect(
      initWorkspace(root, { key: join(place.folder, "lost"), email: MAINTAINER }),
    ).rejects.toThrow("does not exist");
    expect(existsSync(root)).toBe(false);
  });
});

describe("the signing key", () => {
  test("is --key, else GROUNDSEAL_KEY, else git's SSH signing key, else the one that init made", async () => {
    const place = await temporaryWorkspace();
    vi.stubEnv("XDG_CONFIG_HOME", place.env.XDG_CONFIG_HOME);
    const found = async (key?: string) => (await findSigner(place.workspace, { key })).keyFile;
    await expect(found()).rejects.toThrow("There is no signing key");

    const made = await initWorkspace(place.root);
    const inGit = await place.newSigner("git@example.com");
    await place.git("config", "user.signingkey", `${inGit.keyFile}.pub`);
    expect(await found()).toBe(made.keyFile);
    await place.git("config", "gpg.format", "ssh");
    expect(await found()).toBe(inGit.keyFile);
    vi.stubEnv("GROUNDSEAL_KEY", place.signer.keyFile);
    expect(await found()).toBe(place.signer.keyFile);
    expect(await found(made.keyFile)).toBe(made.keyFile);
  });

  test("may be written out in git's settings, for an agent to sign with", async () => {
    const place = await temporaryWorkspace();
    vi.stubEnv("XDG_CACHE_HOME", place.env.XDG_CACHE_HOME);
    const publicKey = (await readFile(`${place.signer.keyFile}.pub`, "utf8")).trim();
    await place.git("config", "gpg.format", "ssh");
    await place.git("config", "user.signingkey", `key::${publicKey}`);
    const { name, keyFile } = await findSigner(place.workspace);
    expect(`${(await readFile(keyFile, "utf8")).trim()} ${name}`).toBe(publicKey);
  });

  test("is never replaced by the next one when it is unusable", async () => {
    const place = await temporaryWorkspace();
    vi.stubEnv("GROUNDSEAL_KEY", place.signer.keyFile);
    const key = join(place.folder, "notes.txt");
    await writeFile(key, "not a key");
    await expect(findSigner(place.workspace, { key })).rejects.toThrow("is not an SSH key");
  });
});
