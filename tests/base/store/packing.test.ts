import { describe, expect, test } from "vitest";
import { accountOf, addRun, digest, events, logOf, runOf, storeFolder } from "./samples.ts";

const damage = (message: RegExp) => ({
  code: "store-damaged",
  message: expect.stringMatching(message),
});

describe("a run", () => {
  test("is packed if it is long, and the same content again adds no chunk", async () => {
    const { database, count, open } = storeFolder();
    const [output, account] = [events("out", 5000), accountOf(events("tool", 5000))];
    const writer = await open();
    await addRun(writer.store, 1, output, account);
    const chunks = count("chunks");
    await addRun(writer.store, 2, output, account);
    expect(count("chunks")).toBe(chunks);
    const bytes = database.prepare(
      `SELECT (SELECT total(length(packed)) FROM chunks) + (SELECT total(length(output)) FROM outputs)
            + (SELECT total(length(account)) FROM transcripts)`,
    );
    expect(bytes.pluck().get()).toBeLessThan(output.length / 5);

    const { store } = await open();
    expect([...(await store.outputs([1, 2])).values()]).toEqual([output, output]);
    expect([...(await store.transcripts([1, 2])).values()]).toEqual([account, account]);
  });

  test("needs no chunk if it is short", async () => {
    const { count, open } = storeFolder();
    await addRun((await open()).store, 1, events("out", 40), accountOf("none"));
    expect([count("runs"), count("chunks")]).toEqual([1, 0]);
  });

  test.each([0, 1000])("keeps its hash with odd characters and %i more lines", async (lines) => {
    const { store } = await storeFolder().open();
    const text = `\uFEFFé\0😀\uD83D${events("out", lines)}`;
    await addRun(store, 1, text, accountOf(text));
    expect(digest((await store.outputs([1])).get(1) ?? "")).toBe(digest(text));
    expect((await store.transcripts([1])).get(1)).toEqual(accountOf(text));
  });

  test("leaves no chunk or dictionary behind when its import fails", async () => {
    const { count, open } = storeFolder();
    const { store } = await open();
    const failing = store.addRuns("quiz", async (writer) => {
      await writer.addRun(runOf(1, "yes"), accountOf(events("lost", 100)));
      throw new Error("A later line is bad.");
    });
    await expect(failing).rejects.toThrow("A later line is bad.");
    expect(["runs", "chunks", "dictionaries"].map(count)).toEqual([0, 0, 0]);

    // The second would compress best with the dictionary that was rolled back.
    const accounts = [accountOf(events("kept", 100)), accountOf(events("lost", 101))];
    for (const [index, account] of accounts.entries()) await addRun(store, index + 1, "", account);
    expect([...(await (await open()).store.transcripts([1, 2])).values()]).toEqual(accounts);
  });

  test("is refused if a chunk is damaged, or the list of its chunks is cut", async () => {
    const { database, open } = storeFolder();
    const { store } = await open();
    await addRun(store, 1, events("out", 10_000), accountOf(events("tool", 100)));
    database.exec(`
      UPDATE chunks SET packed = zeroblob(40) WHERE rowid = (SELECT max(rowid) FROM chunks);
      UPDATE outputs SET packed = unhex(hex(substr(packed, 1, 37)) || hex(substr(packed, -32)))`);
    await expect(store.transcripts([1])).rejects.toMatchObject(
      damage(/chunk \w{12} of a run's transcript differs from its hash/),
    );
    await expect(store.outputs([1])).rejects.toMatchObject(
      damage(/a run's output differs from its hash/),
    );
  });
});

describe("a log", () => {
  test("never comes back changed, whichever byte of its chunk is damaged", async () => {
    const { database, open } = storeFolder();
    const { ingest, read } = await open();
    const text = events("north", 60);
    const { id } = (await ingest(logOf("north.log", text))).source;
    const packed = database.prepare<[], Buffer>("SELECT packed FROM chunks").pluck().get()!;
    const replace = database.prepare("UPDATE chunks SET packed = ?");
    for (const at of packed.keys()) {
      replace.run(packed.map((byte, index) => (index === at ? byte ^ 0xff : byte)));
      await expect(read(id)).rejects.toMatchObject(damage(/chunk \w{12} of north.log differs/));
    }
    replace.run(packed);
    expect(String(await read(id))).toBe(text);
  });

  test.each([
    ["DELETE FROM chunks WHERE rowid = 2", /chunk \w{12} of south.log is missing/],
    ["UPDATE chunks SET packed = x'00' WHERE rowid = 1", /chunk \w{12} of dictionary 1 differs/],
    ["DELETE FROM dictionaries", /dictionary 1 is missing/],
    ["UPDATE chunks SET dictionary = 1", /dictionary 1 depends on itself/],
    ["UPDATE sources SET chunk_list = substr(chunk_list, 1, 20)", /list of chunks is cut short/],
    ["UPDATE sources SET chunk_list = x'01'", /south.log differs from its hash/],
  ])("is refused after %s", async (statement, message) => {
    const { database, open } = storeFolder();
    const { ingest } = await open();
    await ingest(logOf("north.log", events("north", 100)));
    const { id } = (await ingest(logOf("south.log", events("south", 100)))).source;
    database.exec(`PRAGMA foreign_keys = OFF; ${statement}`);
    await expect((await open()).read(id)).rejects.toMatchObject(damage(message));
  });

  test("is not listed after an ingest that broke off, and the next one completes it", async () => {
    const { count, open } = storeFolder();
    const text = events("north", 16_000);
    const log = logOf("north.log", text);
    async function* breaksOff() {
      yield Buffer.from(text.slice(0, 600_000));
      throw new Error("The disk is gone.");
    }
    await expect((await open()).ingest({ ...log, read: breaksOff })).rejects.toThrow("disk");
    expect(count("chunks")).toBeGreaterThan(0);

    const { store, ingest, read } = await open();
    expect(await store.sources()).toEqual([]);
    expect(await ingest(log)).toMatchObject({ isNew: true, source: { id: digest(text) } });
    expect(digest(await read(digest(text)))).toBe(digest(text));
    const unbroken = storeFolder();
    await (await unbroken.open()).ingest(log);
    expect(count("chunks")).toBe(unbroken.count("chunks"));
  });
});
