import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { digest, events } from "./samples.ts";

test("an ingest that is killed shows no trace, and can be repeated", async () => {
  const { root, workspace, cli, write } = await temporaryWorkspace();
  const chat = (n: number) => ({ messages: [{ role: "user", content: events(`host${n}`, 500) }] });
  const text = JSON.stringify(Array.from({ length: 400 }, (_, n) => chat(n)));
  const file = await write("../chats.json", text);
  const store = await workspace.store();
  const command = [packageFile("dist", "cli.js"), "traces", "ingest", file];
  const child = spawn(process.execPath, command, { cwd: root, stdio: "ignore" });
  const ended = once(child, "exit");
  const hasBegun = () => store.latestDictionary("messages");
  await expect.poll(hasBegun, { interval: 5, timeout: 30_000 }).toBeDefined();
  child.kill("SIGKILL");
  expect(await ended).toEqual([null, "SIGKILL"]);
  expect(await store.sources()).toEqual([]);

  expect((await cli("traces", "ingest", file, "--json")).json.sources).toMatchObject([
    { id: digest(text), isNew: true, traces: 400 },
  ]);
  const back = join(root, "../back.json");
  await cli("traces", "export", digest(text), "--output", back);
  expect(digest(await readFile(back))).toBe(digest(text));
});
