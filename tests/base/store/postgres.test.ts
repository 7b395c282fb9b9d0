// What a network and many writers add to the promises of contract.test.ts.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { connect, createServer, type AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { inspect } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { schemaOf } from "../../../core/base/store/postgres/address.ts";
import { openPostgresStore } from "../../../core/base/store/postgres/postgres-store.ts";
import { transcriptReader } from "../../../core/base/store/transcript-reader.ts";
import { sha256 } from "../../../core/base/system/hash.ts";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { checkStore } from "../../../core/pipeline/upkeep/check-store.ts";
import { hasPostgres, startPostgres, type Postgres } from "../../support/postgres.ts";
import { add, answer, attempt, KEY, LEASE, PASS, slot } from "./runs.ts";

describe.skipIf(!hasPostgres)("a store on PostgreSQL", () => {
  let postgres: Postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  afterAll(() => postgres.cleanup());

  async function open(id: string = randomUUID(), url = postgres.url, patience?: number) {
    const store = await openPostgresStore(url, id, { patienceMilliseconds: patience });
    onTestFinished(() => store.close());
    return store;
  }

  /** Stands between the store and the test's server, counts requests, and can cut at a commit. */
  async function relay() {
    const state = { requests: 0, cut: undefined as "before" | "after" | undefined };
    const server = createServer({ noDelay: true }, (client) => {
      const upstream = connect({ port: postgres.port, host: "127.0.0.1", noDelay: true });
      const close = () => [client, upstream].forEach((socket) => socket.destroy());
      for (const socket of [client, upstream]) socket.on("error", close).on("close", close);
      let losesReply = false;
      upstream.on("data", (bytes) => (losesReply ? close() : client.write(bytes)));
      client.on("data", (bytes) => {
        state.requests += 1;
        const cut = bytes.includes("COMMIT\0") ? state.cut : undefined;
        if (cut) state.cut = undefined;
        losesReply = cut === "after";
        if (cut === "before") close();
        else upstream.write(bytes);
      });
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    const { port } = server.address() as AddressInfo;
    return Object.assign(state, { url: postgres.url.replace(`:${postgres.port}/`, `:${port}/`) });
  }

  test("is set up by many at once, who then fill each slot once; others see none of it", async () => {
    const id = randomUUID();
    const stores = await Promise.all([1, 2, 3, 4].map(() => open(id)));
    const slots = ["a", "b", "c", "d", "e"].map((caseId) => slot(caseId));
    const each = <T>(work: (store: (typeof stores)[0], one: ReturnType<typeof attempt>) => T) =>
      Promise.all(
        slots.flatMap((where) =>
          stores.map((store, at) => work(store, attempt(where, `${where.caseId}${at}`))),
        ),
      );
    await add(stores[0]!, []);
    const claims = await each((store, [claim]) => store.claim(claim, LEASE));
    expect(claims.filter((state) => state === "claimed")).toHaveLength(5);
    await each((store, one) => store.settleClaim(...one));

    expect(await stores[1]!.countOutcomes("quiz")).toEqual({ counted: 5, faults: 0 });
    expect(await checkStore(stores[2]!)).toMatchObject({ checked: { runs: 20 }, damaged: [] });
    expect(await (await open("another'; workspace")).countRuns("quiz")).toBe(0);
  });

  test("lets no worker's clock lapse a lease", async () => {
    const store = await open();
    await store.claim(attempt(slot("a"), "one")[0], LEASE);
    vi.setSystemTime(Date.now() + 86_400_000);
    onTestFinished(() => void vi.useRealTimers());
    expect(await store.lapsedClaims("two")).toEqual([]);
  });

  test("imports, reads and grades a thousand runs in far fewer round trips", async () => {
    const wire = await relay();
    const store = await open(randomUUID(), wire.url);
    await store.addRuns("quiz", async (writer) => {
      for (let at = 0; at < 1000; at++) {
        await writer.earlierRuns(slot(`${at}`));
        await writer.addRun(answer(slot(`${at}`), "yes"));
      }
    });
    const serials = await store.runSerials("quiz");
    expect((await store.outputs(serials)).size).toBe(1000);
    await store.addGrades(serials.map((serial) => ({ serial, criterionKey: KEY, grade: PASS })));
    expect(wire.requests).toBeLessThan(80);
  });

  test("writes and reads packed transcripts in batches too", async () => {
    const wire = await relay();
    const store = await open(randomUUID(), wire.url);
    const attempts = Array.from({ length: 300 }, (_, at) => attempt(slot(`${at}`), `run ${at}`));
    const write = (some: typeof attempts) =>
      store.addRuns("quiz", async (writer) => {
        for (const [, run, account] of some) await writer.addRun(run, account);
      });
    // The first ones grow the dictionary, a chunk at a time.
    await write(attempts.slice(0, 40));
    wire.requests = 0;
    await write(attempts.slice(40));
    const serials = await store.runSerials("quiz");
    const transcriptOf = await transcriptReader(store, serials);
    for (const [at, serial] of serials.entries())
      expect(await transcriptOf(serial)).toEqual(attempts[at]![2]);
    expect(wire.requests).toBeLessThan(100);
  });

  test("opens a schema of format 2", async () => {
    const url = await postgres.newDatabase();
    const dump = await readFile(
      packageFile("tests", "fixtures", "postgres-2", "store.sql"),
      "utf8",
    );
    await postgres.query(dump, [], url);
    const store = await open("fixture", url);
    await store.settleClaim(...attempt(slot("c"), "new"));
    const outputs = await store.outputs(await store.runSerials("quiz"));
    expect([...outputs.values()]).toEqual(["a\0b", "old", "new"]);
    expect(await checkStore(store)).toMatchObject({
      checked: { grades: 1, blobs: 1 },
      damaged: [],
    });
  });

  test("writes once, whether a commit or only its reply was lost", async () => {
    const wire = await relay();
    const store = await open(randomUUID(), wire.url);
    for (const cut of ["before", "after"] as const) {
      wire.cut = cut;
      await store.charge({ dataset: "quiz", purpose: "run", usd: 1 });
      expect(wire.cut).toBeUndefined();
    }
    expect((await store.spending()).usd).toBe(2);

    wire.cut = "before";
    await expect(add(store, [answer(slot("a"), "")])).rejects.toThrow("No run was added");
    wire.cut = "after";
    await add(store, [answer(slot("b"), "")]);
    expect(await store.countRuns("quiz")).toBe(1);
  });

  test("rides out a crash, and says so when the server stays away", async () => {
    const [store, impatient] = [await open(), await open(randomUUID(), postgres.url, 50)];
    await postgres.kill();
    const settling = store.settleClaim(...attempt(slot("a"), "one"));
    await expect(impatient.countRuns("quiz")).rejects.toMatchObject({
      code: "store-unavailable",
      message: expect.stringContaining(`groundseal@127.0.0.1:${postgres.port}/postgres cannot be`),
    });
    await postgres.start();
    await settling;
    expect([await store.countRuns("quiz"), await impatient.countRuns("quiz")]).toEqual([1, 0]);
  });

  test("waits out one outage once, however many calls meet it", async () => {
    const store = await open(randomUUID(), postgres.url, 2000);
    await postgres.kill();
    const failing = () => expect(store.countRuns("quiz")).rejects.toThrow("cannot be reached");
    await failing();
    // With the clock stopped, a call that waited anew would never end.
    const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now());
    await failing().finally(() => clock.mockRestore());
    await postgres.start();
    expect(await store.countRuns("quiz")).toBe(0);
  });

  test("refuses a newer schema, a wrong password and a broken URL, and shows no password", async () => {
    const id = randomUUID();
    await open(id);
    await postgres.query(`UPDATE ${schemaOf(id)}.format SET version = 99`);
    const refusals = [
      [postgres.url, "has format 99"],
      [postgres.url.replace("@", "x@"), "password authentication failed"],
      [postgres.url.replace(/postgres$/, "absent"), '"absent" does not exist'],
      [postgres.url.replace("groundseal:", "groundseal:1/"), "is not of the form"],
    ];
    for (const [url, message] of refusals) {
      const error = await open(id, url).catch((thrown) => thrown);
      expect(error.message).toContain(message);
      expect(inspect(error)).not.toContain(postgres.password);
    }
  });

  test("reports the server's full disk, and refuses a damaged chunk until it is put again", async () => {
    const id = randomUUID();
    const [store, schema, hash] = [await open(id), schemaOf(id), sha256("evidence")];
    const put = () => store.putBlob(hash, [Buffer.from("evidence")]);
    await postgres.query(
      `CREATE FUNCTION ${schema}.full() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
       CREATE TRIGGER is_full BEFORE INSERT ON ${schema}.blobs EXECUTE FUNCTION ${schema}.full()`,
    );
    await expect(put()).rejects.toThrow(/The disk of the store at .* is full/);
    await postgres.query(`DROP TRIGGER is_full ON ${schema}.blobs`);
    await put();
    await postgres.query(`UPDATE ${schema}.chunks SET packed = set_byte(packed, 10, 0)`);
    await expect(buffer(store.openBlob(hash))).rejects.toMatchObject({ code: "store-damaged" });
    await put();
    expect(String(await buffer(store.openBlob(hash)))).toBe("evidence");
  });
});
