// What every store promises.
import { randomBytes, randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openPostgresStore } from "../../../core/base/store/postgres/postgres-store.ts";
import { openSqliteStore } from "../../../core/base/store/sqlite/sqlite-store.ts";
import type { Store } from "../../../core/base/store/store.ts";
import { sha256 } from "../../../core/base/system/hash.ts";
import { hasPostgres, startPostgres, type Postgres } from "../../support/postgres.ts";
import { add, answer, attempt, FAIL, KEY, LEASE, PASS, slot, variant } from "./runs.ts";

let postgres: Postgres;
beforeAll(async () => void (hasPostgres && (postgres = await startPostgres())));
afterAll(() => postgres?.cleanup());

describe("SQLite", () =>
  contract(async () => {
    const folder = await mkdtemp(join(tmpdir(), "groundseal-store-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    return openSqliteStore(folder, folder);
  }));

describe.skipIf(!hasPostgres)("PostgreSQL", () =>
  contract(() => openPostgresStore(postgres.url, randomUUID())),
);

function contract(openEmpty: () => Promise<Store>) {
  async function open() {
    const store = await openEmpty();
    onTestFinished(() => store.close());
    return store;
  }

  test("turns are given in order of arrival, within the pace, and a dead worker's lapses", async () => {
    const store = await open();
    const terms = { key: "lab", concurrent: 1, gapMilliseconds: 0, leaseMilliseconds: 60_000 };
    const begins = async (id: string, other = {}) =>
      (await store.askTurn({ ...terms, id, ...other })) === 0;
    expect([await begins("a"), await begins("b"), await begins("c")]).toEqual([true, false, false]);
    await store.endTurn("a");
    expect([await begins("c"), await begins("b"), await begins("b")]).toEqual([false, true, true]);
    await begins("b", { leaseMilliseconds: -1 });
    expect(await begins("c")).toBe(true);

    const hourly = { key: "slow", concurrent: Infinity, gapMilliseconds: 3_600_000 };
    expect(await begins("d", hourly)).toBe(true);
    await store.endTurn("d");
    expect(await store.askTurn({ ...terms, ...hourly, id: "e" })).toBeGreaterThan(3_500_000);
  });

  test("the first run that is no fault fills a slot, and the same run is kept once", async () => {
    const store = await open();
    const fault = answer(slot("a"), "", { outcome: "harness-fault" });
    const first = answer(slot("a"), "é", { costUsd: 0.1 + 0.2, seconds: 1e-7 });
    await add(store, [fault, first, first]);
    await add(store, [answer(slot("a"), "late"), first]);

    const runs = await store.runsOf("quiz", [slot("a")]);
    expect(runs.map(({ counted }) => counted)).toEqual([false, true, false]);
    const { output, outputHash, ...head } = first;
    const { serial } = runs[1]!;
    expect(runs[1]).toEqual({ ...head, serial, counted: true, outputBytes: 2 });
    expect(await store.runAt(serial)).toEqual({ ...head, counted: true });
    expect(await store.runSerials("quiz")).toEqual(runs.map((run) => run.serial));
    expect(await store.runsStartingWith(first.id.slice(0, 9))).toEqual([{ id: first.id, serial }]);
    expect(await store.runsStartingWith("%")).toEqual([]);
    expect(await store.countOutcomes("quiz")).toEqual({ counted: 1, faults: 1 });
    expect([await store.countRuns("quiz"), await store.countRuns("other")]).toEqual([3, 0]);
    expect(await store.hasRuns("quiz", ["a", "b"])).toBe(true);
    expect(await store.hasRuns("quiz", ["b"])).toBe(false);
  });

  test("a writer sees its own runs under every task, and adds nothing if it throws", async () => {
    const store = await open();
    await add(store, [answer(slot("a", { taskHash: sha256("old") }), "old")]);
    const writing = store.addRuns("quiz", async (writer) => {
      for (let round = 1; round <= 600; round++)
        await writer.addRun(answer(slot("a", { round }), "new"));
      const earlier = await writer.earlierRuns(slot("a"));
      expect(earlier.map((run) => run.outputHash)).toEqual([sha256("old"), sha256("new")]);
      throw new Error("bad row");
    });
    await expect(writing).rejects.toThrow("bad row");
    expect(await store.countRuns("quiz")).toBe(1);
  });

  test("runs come by task as asked, then bytewise, and superseded states only on request", async () => {
    const store = await open();
    const ids = ["b", "B", "é", "_", "NULL", '{"a",\\}'];
    const newer = variant("ada", "ada 2");
    await add(
      store,
      ids.map((id) => answer(slot(id), id)),
    );
    await store.addRuns("quiz", async (writer) => {
      await writer.putVariant(newer);
      for (const round of [10, 9])
        await writer.addRun(answer(slot("B", { variantHash: newer.hash, round }), ""));
    });
    const tasks = ids.map((id) => slot(id));
    expect((await store.runsOf("quiz", tasks)).map(({ round }) => round)).toEqual([9, 10]);
    expect((await store.runsOf("quiz", tasks, [sha256("ada")])).map((r) => r.caseId)).toEqual(ids);
    expect(await store.runsOf("quiz", tasks, [])).toEqual([]);
    expect(await store.variants("quiz")).toEqual([newer]);
    expect(await store.variantStates("quiz")).toEqual([variant("ada"), newer]);
    await add(store, []);
    const counts = await store.countRunsByCase("quiz", ids);
    expect([...counts.keys()]).toEqual(["B", "NULL", "_", "b", '{"a",\\}', "é"]);
    expect([...(await store.countRunsByCase("quiz", ids, [newer.hash]))]).toEqual([["B", 2]]);
    expect((await store.countRunsByCase("quiz", ids, [])).size).toBe(0);
  });

  test("a case's stale runs are those that counted under its other tasks, in the states asked for", async () => {
    const store = await open();
    const taskHash = sha256("old");
    const other = sha256("bob");
    await add(store, [
      answer(slot("a", { taskHash }), "", { outcome: "harness-fault" }),
      answer(slot("a", { taskHash }), "old"),
      answer(slot("a"), "new"),
      answer(slot("a", { taskHash }), "late"),
      answer(slot("a", { taskHash, round: 2 }), "old"),
      answer(slot("a", { taskHash, variantHash: other }), "old"),
      answer(slot("b"), "new"),
    ]);
    const { runs, stale } = await store.runsOfCases(
      "quiz",
      [slot("a"), slot("b")],
      [sha256("ada")],
    );
    expect(runs.map(({ id }) => id)).toEqual(["a", "b"].map((id) => answer(slot(id), "new").id));
    expect([...stale]).toEqual([["a", 2]]);
    expect([...(await store.runsOfCases("quiz", [slot("a")], [other])).stale]).toEqual([["a", 1]]);
  });

  test("any text comes back, short or long", async () => {
    const store = await open();
    const texts = ["", "NULL", "a\0b", "\uFFFF0000", "'\\\"{,}", "😀", "a\0😀".repeat(9000)];
    await add(
      store,
      [...texts, "cut \uD83D"].map((text, at) => answer(slot(`${at}`), text)),
    );
    const serials = await store.runSerials("quiz");
    expect([...(await store.outputs(serials)).values()]).toEqual([...texts, "cut \uFFFD"]);
    const note = { said: "\0 \uD83D \uFFFF" };
    await store.addCouncilNote(KEY, note);
    await store.addCouncilNote(KEY, { said: "later" });
    expect([await store.councilNote(KEY), await store.councilNote(sha256(""))]).toEqual([
      note,
      null,
    ]);
    expect(await store.seatReply(KEY)).toBeUndefined();
    await store.addSeatReply(KEY, note as any);
    expect(await store.addSeatReply(KEY, { said: "later" } as any)).toEqual(note);
  });

  test("the stamp of the runs moves with a run, a revised grade or the store, and not with a first grade", async () => {
    const [store, other] = [await open(), await open()];
    for (const one of [store, other]) await add(one, [answer(slot("a"), "x")]);
    const [serial = 0] = await store.runSerials("quiz");
    const stamps = [await other.runsStamp("quiz"), await store.runsStamp("quiz")];
    await store.addGrades([{ serial, criterionKey: KEY, grade: PASS }]);
    expect(await store.runsStamp("quiz")).toBe(stamps[1]);
    await store.addGrades([{ serial, criterionKey: KEY, grade: FAIL }]);
    stamps.push(await store.runsStamp("quiz"));
    await add(store, [answer(slot("b"), "x")]);
    expect(new Set([...stamps, await store.runsStamp("quiz")]).size).toBe(4);
  });

  test("a differing grade is a revision, a restored one never is, and the stamps move", async () => {
    const store = await open();
    const run = answer(slot("a"), "x");
    await add(store, [run]);
    const [serial = 0] = await store.runSerials("quiz");
    const before = [await store.archiveStamp("quiz"), await store.revision()];
    const graded = (grade: typeof PASS) => ({ serial, criterionKey: KEY, grade });
    await store.addGrades([PASS, PASS, FAIL].map(graded));
    await store.addGrades([graded(FAIL)]);
    await store.restore("quiz", async (writer) => {
      expect(await writer.restoreRun(run, undefined)).toEqual({
        serial,
        counted: true,
        isNew: false,
      });
      await writer.restoreGrade(serial, KEY, PASS);
    });
    expect(await store.gradesOf([serial])).toEqual([PASS, FAIL].map(graded));
    expect(await store.archiveStamp("quiz")).not.toBe(before[0]);
    expect(await store.revision()).not.toBe(before[1]);

    await store.setBaselines("quiz", new Map([["a", [KEY]]]));
    await store.setBaselines("quiz", new Map([["a", [KEY, run.id]]]));
    expect(await store.baselines("quiz", ["a", "b"])).toEqual(new Map([["a", [KEY, run.id]]]));
  });

  test("a slot is held by one claim, which lapses with its cost unless it is renewed", async () => {
    const store = await open();
    const [one, two] = [attempt(slot("a"), "one"), attempt(slot("a"), "two")];
    expect(await store.claim(one[0], { ...LEASE, milliseconds: -1000 })).toBe("claimed");
    expect(await store.claim(two[0], LEASE)).toBe("held");
    expect(await store.claimedDatasets()).toEqual([]);
    await store.charge({ dataset: "quiz", purpose: "run", usd: 0.25, claim: "one" });
    expect(await store.lapsedClaims("one")).toEqual([]);
    expect(await store.lapsedClaims("two")).toEqual([{ ...one[0], costUsd: 0.25 }]);
    await store.renewClaims(LEASE);
    expect(await store.lapsedClaims("two")).toEqual([]);
    expect(await store.claimedDatasets()).toEqual(["quiz"]);
    await store.settleClaim(...one);
    await store.settleClaim(...one);
    expect(await store.claim(two[0], LEASE)).toBe("filled");
    const serials = await store.runSerials("quiz");
    expect([...(await store.transcripts(serials)).values()]).toEqual([one[2]]);
  });

  test("spending adds up, and cancellations count", async () => {
    const store = await open();
    const part = { dataset: "quiz", purpose: "judge" } as const;
    await Promise.all([0.5, 0.25, undefined].map((usd) => store.charge({ ...part, usd })));
    await store.charge({ dataset: "quiz", purpose: "run", usd: 2 });
    expect(await store.spending(part)).toEqual({ usd: 0.75, unpricedCalls: 1 });
    expect(await store.spending()).toEqual({ usd: 2.75, unpricedCalls: 1 });
    await Promise.all([store.cancel("quiz"), store.cancel("quiz")]);
    expect(await store.cancellations("quiz")).toEqual({ count: 2, inForce: true });
    await store.liftCancellation("quiz");
    expect(await store.cancellations("quiz")).toEqual({ count: 2, inForce: false });
    expect(await store.cancellations("other")).toEqual({ count: 0, inForce: false });
  });

  test("a blob is whole or absent", async () => {
    const store = await open();
    const bytes = Buffer.concat([randomBytes(3 << 20), Buffer.alloc(1 << 20)]);
    const hash = sha256(bytes);
    async function* failing() {
      yield bytes;
      expect(await store.hasBlob(hash)).toBe(false);
      throw new Error("changed");
    }
    await expect(store.putBlob(hash, failing())).rejects.toThrow("changed");
    expect(await store.hasBlob(hash)).toBe(false);
    await Promise.all([store.putBlob(hash, [bytes]), store.putBlob(hash, [bytes])]);
    expect(sha256(await buffer(store.openBlob(hash)))).toBe(hash);
    await store.putBlob(sha256(""), []);
    expect(await buffer(store.openBlob(sha256("")))).toHaveLength(0);
  });
}
