// A fixture holds what an earlier groundseal wrote. Never make it anew: add one for a new format.
import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { packageFile } from "../../core/base/system/package-files.ts";
import { accountOf, addRun, digest, events, logOf, storeFolder } from "../base/store/samples.ts";

async function restore(name: string) {
  const folder = storeFolder();
  const sql = await readFile(packageFile("tests", "fixtures", name, "store.sql"), "utf8");
  folder.database.exec(`PRAGMA foreign_keys = OFF;${sql}`);
  return folder;
}

test("logs and runs that were packed in format 1 come back whole", async () => {
  const { store, read } = await (await restore("storage-1")).open();
  const logs = [events("north", 6000), events("south", 100)];
  expect((await store.sources()).map(({ id }) => id)).toEqual(logs.map(digest));
  for (const text of logs) expect(String(await read(digest(text)))).toBe(text);
  expect([...(await store.outputs([1, 2, 3])).values()]).toEqual([
    "yes",
    events("first", 400),
    events("second", 400),
  ]);
  expect([...(await store.transcripts([1, 2, 3])).values()]).toEqual(
    ["none", events("first", 50), events("second", 50)].map(accountOf),
  );
});

test("new logs and runs are packed with the dictionaries of format 1", async () => {
  const { open } = await restore("storage-1");
  const [text, writer] = [events("east", 400), await open()];
  await writer.ingest(logOf("east.log", text));
  await addRun(writer.store, 4, "no", accountOf(text));
  const { store, read } = await open();
  expect(String(await read(digest(text)))).toBe(text);
  expect((await store.transcripts([4])).get(4)).toEqual(accountOf(text));
});
