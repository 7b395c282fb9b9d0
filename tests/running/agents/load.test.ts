import { rename, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadAgents } from "../../../core/running/agents/load.ts";
import { variantWorkspace } from "./variants.ts";

const LOCAL = {
  provider: "openai-compatible",
  baseUrl: "http://127.0.0.1:1/v1",
  id: "m",
  family: "llama",
};
const MINE = {
  family: "f",
  command: ["node", "src/a.js"],
  files: ["src/**/*.js"],
  lockfile: "lock",
};

async function withCode() {
  const made = await variantWorkspace({
    models: { local: LOCAL, twin: LOCAL, big: { ...LOCAL, id: "b" } },
  });
  for (const file of ["src/a.js", "src/lib/b.js", "lock", "prompt.md"]) {
    await made.write(`variants/${file}`, "one");
  }
  const hashOf = async (content: object | string) => (await made.load(content)).variant.hash;
  return { ...made, hashOf };
}

test("the hash changes with code, lockfile, settings, model, prompt, version and isolation", async () => {
  const { hashOf, write } = await withCode();
  const service = { family: "f", http: "http://127.0.0.1:1/" };
  const hashes = [
    await hashOf(MINE),
    await write("variants/src/lib/b.js", "two").then(() => hashOf(MINE)),
    await write("variants/lock", "two").then(() => hashOf(MINE)),
    await hashOf({ ...MINE, env: { MODE: "fast" } }),
    await hashOf({ ...MINE, command: ["node", "src/lib/b.js"] }),
    await hashOf({ ...MINE, models: ["local"] }),
    await hashOf({ ...MINE, models: ["big"] }),
    await hashOf({ model: "local", prompt: "prompt.md" }),
    await write("variants/prompt.md", "two").then(() =>
      hashOf({ model: "local", prompt: "prompt.md" }),
    ),
    await hashOf({ ...service, agentVersion: "1.1" }),
    await hashOf("family: f\nhttp: http://127.0.0.1:1/\nagentVersion: 1.10"),
    await write("groundseal.yaml", { sandbox: "none" }).then(() => hashOf(MINE)),
  ];
  expect(new Set(hashes).size).toBe(hashes.length);
});

test("an alias, a description, an unlisted file and a new name leave the hash alone", async () => {
  const { hashOf, write, root, workspace } = await withCode();
  const before = await hashOf({ ...MINE, models: ["local"] });
  await write("variants/src/notes.txt", "new");
  expect(await hashOf({ description: "d", datasets: ["x"], models: ["twin"], ...MINE })).toBe(
    before,
  );
  await rename(join(root, "variants/mine.yaml"), join(root, "variants/other.yml"));
  expect(await loadAgents(workspace)).toMatchObject([
    { variant: { name: "other", hash: before }, datasets: ["x"], providers: ["openai-compatible"] },
  ]);
});

test("parts tell what differs between two variants", async () => {
  const { load, write } = await withCode();
  const { parts: before = {} } = (await load(MINE)).variant;
  await write("variants/src/a.js", "two");
  const { parts: after = {} } = (await load(MINE)).variant;
  expect(Object.keys(after).filter((part) => after[part] !== before[part])).toEqual(["code"]);
});

test("a file reads the same with a byte-order mark, CRLF or UTF-16", async () => {
  const { hashOf, write, workspace } = await withCode();
  const text = "family: f\ncommand: [sleep, 1.10]\n";
  const plain = await hashOf(text.replace("1.10", '"1.10"'));
  const saved = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  expect(await hashOf(saved)).toBe(plain);
  await write("variants/mine.yaml", Buffer.from(saved, "utf16le"));
  expect(await loadAgents(workspace)).toMatchObject([{ variant: { hash: plain } }]);
});

test.each([
  ["family: f", ":1: must have exactly one of model, command, http, kibana"],
  ["model: local\ncommand: [x]", ":2: must have exactly one"],
  ["family: f\ncommand: node a.js", ":2: command: must be a list"],
  ["family: f\ncommand: [x]\nfile: [a]", ":3: Unrecognized key"],
  ["command: [x]", ":1: family: is missing"],
  ["family: f\ncommand: [x]\nfiles:\n - lock\n - gone.js", ":5: files: gone.js matches no file"],
  ["family: f\ncommand: [x]\nfiles: [../datasets]", ":3: files: ../datasets reaches into"],
  ["family: f\ncommand: [x]\nfiles: [link]", ":3: files: link reaches into"],
  ["model: local\nprompt: gone.md", ":2: prompt: gone.md is not a file"],
  ["family: f\nmodel: gone", ':2 names the model "gone"'],
  ["family: f\nhttp: http://127.0.0.1:1/", ":1: agentVersion: is missing"],
])("%j is refused with its line", async (content, message) => {
  const { load, write, root } = await withCode();
  await symlink(await write("datasets/truth.yaml", "truth"), join(root, "variants/link"));
  await expect(load(content)).rejects.toThrow(`variants/mine.yaml${message}`);
});

test("an unknown name, and two variants that differ only in name, are refused", async () => {
  const { write, workspace } = await withCode();
  for (const name of ["a", "b"]) await write(`variants/${name}.yaml`, MINE);
  await expect(loadAgents(workspace, ["../a"])).rejects.toMatchObject({ code: "not-found" });
  await expect(loadAgents(workspace)).rejects.toThrow("a and b differ only in name");
});
