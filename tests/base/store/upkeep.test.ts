import { randomUUID } from "node:crypto";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { readSecret } from "../../../core/base/sandbox/secrets.ts";
import { attemptedRun } from "../../../core/running/runs/identity.ts";
import { findStore } from "../../../core/pipeline/setup/diagnose.ts";
import { schemaOf } from "../../../core/base/store/postgres/address.ts";
import type { Store } from "../../../core/base/store/store.ts";
import { sha256 } from "../../../core/base/system/hash.ts";
import { openSqlite } from "../../../core/base/system/sqlite.ts";
import { ingestLog } from "../../../core/results/traces/storage/sources.ts";
import { checkStore } from "../../../core/pipeline/upkeep/check-store.ts";
import { moveStore } from "../../../core/pipeline/upkeep/move-store.ts";
import { openLocalStore, storeUrl, workspaceAt } from "../../../core/base/workspace/workspace.ts";
import { hasPostgres, startPostgres, type Postgres } from "../../support/postgres.ts";
import { add, answer, attempt, FAIL, KEY, LEASE, PASS, slot, variant } from "./runs.ts";
import { events, logOf } from "./samples.ts";

let postgres: Postgres;
beforeAll(async () => void (hasPostgres && (postgres = await startPostgres())));
afterAll(() => postgres?.cleanup());

async function clone(id = randomUUID()) {
  const root = await mkdtemp(join(tmpdir(), "groundseal-store-"));
  const workspace = workspaceAt(root, id);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await workspace.close();
    await rm(root, { recursive: true });
  });
  return workspace;
}

const share = () => vi.stubEnv("GROUNDSEAL_STORE_URL", postgres.url);
const BLOB = sha256("evidence");

async function fill(store: Store) {
  await add(store, [answer(slot("a"), "yes"), answer(slot("b"), "no")]);
  await store.settleClaim(...attempt(slot("c"), "fault", "harness-fault"));
  await store.settleClaim(...attempt(slot("c"), "good"));
  const [serial = 0] = await store.runSerials("quiz");
  await store.addGrades([FAIL, PASS].map((grade) => ({ serial, criterionKey: KEY, grade })));
  await store.putBlob(BLOB, [Buffer.from("evidence")]);
  await ingestLog(store, logOf("day.log", events("host", 20)), "messages");
  await store.addCouncilNote(KEY, { said: "so" });
  await store.setBaselines("quiz", new Map([["a", [KEY]]]));
  await store.charge({ dataset: "quiz", purpose: "run", usd: 1.5 });
  await store.cancel("quiz");
}

async function contents(store: Store) {
  const serials = await store.runSerials("quiz");
  return [
    await Promise.all(serials.map((serial) => store.runAt(serial))),
    [...(await store.outputs(serials)).values(), ...(await store.transcripts(serials)).values()],
    (await store.gradesOf(serials)).map((one) => [serials.indexOf(one.serial), one.grade]),
    await store.archivedVariants("quiz"),
    await store.sources(),
    await store.hasBlob(BLOB),
    await store.councilNote(KEY),
    await store.baselines("quiz", ["a"]),
    await store.spending(),
    await store.cancellations("quiz"),
  ];
}

describe.for(["SQLite", "PostgreSQL"])("the check of a store on %s", (kind) => {
  test.skipIf(kind === "PostgreSQL" && !hasPostgres)("names each damaged thing", async () => {
    const workspace = await clone();
    if (kind === "PostgreSQL") share();
    const store = await workspace.store();
    await fill(store);
    expect(await checkStore(store)).toMatchObject({
      checked: { runs: 4, grades: 2, replies: 1, blobs: 1, logs: 1 },
      damaged: [],
    });

    const harm = `UPDATE outputs SET output = 'No' WHERE output = 'no';
      UPDATE runs SET seconds = 1 WHERE outcome = 'harness-fault';
      UPDATE runs SET counted = false WHERE case_id = 'c';
      UPDATE grades SET grade = '{"outcome":"great"}' WHERE revision = 0;
      UPDATE council_notes SET note = '{';
      UPDATE sources SET chunk_list = substr(chunk_list, 1, 1);
      INSERT INTO grades VALUES (999, 'key', 0, '{}');
      INSERT INTO chunks SELECT substr(hash, 2), NULL, packed FROM chunks ORDER BY hash LIMIT 1`;
    if (kind === "PostgreSQL")
      await postgres.query(`SET search_path = ${schemaOf(workspace.id)}; ${harm}`);
    else openSqlite(join(workspace.stateFolder, "store.db")).exec(harm).close();
    await store.putBlob(BLOB, [Buffer.from("Evidence")]);

    const { damaged } = await checkStore(store);
    expect(damaged.map(({ what, problem }) => `${what}: ${problem}`)).toEqual(
      [
        /^run number 999: only its output or grades/,
        /^quiz, case "c", .* the run that counts/,
        /^run \w{12} \(quiz, case "a", round 1\): .* grade/,
        /^run \w{12} \(quiz, case "b", round 1\): .* output differs/,
        /^run \w{12} \(quiz, case "c", round 1\): .* differ from its id/,
        /^reply \w{12}: its JSON/,
        new RegExp(`^blob ${BLOB}: `),
        /^log \w{12} \(day.log\): /,
        /^chunk \w{12}: /,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });
});

describe.for(["SQLite", "PostgreSQL"])("a run that was edited in %s", (kind) => {
  const tasks = ["a", "b", "c", "d"].map((caseId) => slot(caseId));
  const of = (caseId: string) =>
    `WHERE serial = (SELECT max(serial) FROM runs WHERE case_id = '${caseId}')`;
  const READS = {
    runsOf: (store: Store) => store.runsOf("quiz", tasks),
    runAt: (store: Store, serials: number[]) => Promise.all(serials.map((n) => store.runAt(n))),
    outputs: (store: Store, serials: number[]) => store.outputs(serials),
    transcripts: (store: Store, serials: number[]) => store.transcripts(serials),
  };
  const rewritten = (id: string) => `UPDATE outputs SET output = 'x' ${of(id)};
    UPDATE runs SET output_hash = '${sha256("x")}' ${of(id)}`;
  const NAMING = ["runsOf", "runAt", "transcripts"] as const;

  // Case b is imported, c has a packed transcript, and d a plain one.
  test.skipIf(kind === "PostgreSQL" && !hasPostgres).for([
    ["its output", "b", `UPDATE outputs SET output = 'No' ${of("b")}`, ["outputs"]],
    ["its output is gone", "b", `DELETE FROM outputs ${of("b")}`, ["outputs"]],
    ["its output with the hash", "b", rewritten("b"), NAMING],
    ["an attempt's output with the hash", "c", rewritten("c"), NAMING],
    ["its outcome", "c", `UPDATE runs SET outcome = 'agent-failure' ${of("c")}`, NAMING],
    ["its round", "b", `UPDATE runs SET round = 2 ${of("b")}`, NAMING],
    ["its cost", "d", `UPDATE runs SET cost_usd = 0 ${of("d")}`, NAMING],
    ["whether it counts", "c", `UPDATE runs SET counted = false ${of("c")}`, ["runsOf"]],
    ["its transcript is gone", "c", `DELETE FROM transcripts ${of("c")}`, NAMING],
    ["its transcript is cut", "d", `UPDATE transcripts SET account = '{' ${of("d")}`, NAMING],
    [
      "its transcript",
      "d",
      `UPDATE transcripts SET account = replace(account, 'lazy', 'keen') ${of("d")}`,
      NAMING,
    ],
  ] as const)("is refused by name: %s", async ([, caseId, harm, reads]) => {
    const workspace = await clone();
    if (kind === "PostgreSQL") share();
    const store = await workspace.store();
    await add(store, [answer(slot("a"), "yes"), answer(slot("b"), "no", { costUsd: 0.1 })]);
    await store.settleClaim(...attempt(slot("c"), "fault", "harness-fault"));
    await store.settleClaim(...attempt(slot("c"), "good"));
    const [claim, run] = attempt(slot("d"), "short");
    const account = { version: 1 as const, steps: [], log: "lazy", claim: claim.id };
    const short = attemptedRun(claim, run, account);
    await store.settleClaim(claim, short, account);
    const serials = await store.runSerials("quiz");
    const { id } = (await READS.runsOf(store)).findLast((one) => one.caseId === caseId)!;
    for (const read of Object.values(READS)) await read(store, serials);
    await workspace.close();

    if (kind === "PostgreSQL")
      await postgres.query(`SET search_path = ${schemaOf(workspace.id)}; ${harm}`);
    else openSqlite(join(workspace.stateFolder, "store.db")).exec(harm).close();
    for (const name of reads) {
      await expect(READS[name](await workspace.store(), serials)).rejects.toMatchObject({
        code: "run-changed",
        message: expect.stringContaining(`Run ${id.slice(0, 12)} (case "${caseId}"`),
        hint: expect.stringContaining("doctor --store"),
      });
    }
  });
});

describe.skipIf(!hasPostgres)("moving a store", () => {
  test("brings everything, goes on after an interruption, and changes no local byte", async () => {
    const workspace = await clone();
    await fill(await workspace.store());
    const before = await contents(await workspace.store());
    await workspace.close();
    const file = join(workspace.stateFolder, "store.db");
    const bytes = sha256(await readFile(file));
    await expect(moveStore(workspace)).rejects.toThrow("No shared store is configured");
    share();
    expect((await findStore(workspace)).hint).toContain("store move");

    for (const step of ["Log 1", "copied", "verified"]) {
      const breaking = moveStore(workspace, (text) => {
        if (text.includes(step)) throw new Error("broke off");
      });
      await expect(breaking).rejects.toThrow("broke off");
    }
    await moveStore(workspace);
    expect(await moveStore(workspace)).toMatchObject({ runs: { added: 0, present: 4 }, notes: [] });
    expect(await contents(await workspace.store())).toEqual(before);
    expect((await findStore(workspace)).state).toBe("ok");
    expect(sha256(await readFile(file))).toBe(bytes);
  });

  test("leaves a colleague's runs, grades and variants standing, and adds up spending", async () => {
    const ours = await clone();
    const theirs = await clone(ours.id as any);
    await fill(await ours.store());
    const other = await theirs.store();
    await add(other, [answer(slot("b"), "perhaps"), answer(slot("a"), "yes")]);
    await other.addGrades([{ serial: 2, criterionKey: KEY, grade: PASS }]);
    await other.addGrades([{ serial: 2, criterionKey: KEY, grade: FAIL }]);
    await other.charge({ dataset: "quiz", purpose: "run", usd: 1.5 });
    await other.addRuns("quiz", (writer) => writer.putVariant(variant("bo", "their bo")));
    await (await ours.store()).addRuns("quiz", (writer) => writer.putVariant(variant("bo")));
    await ours.close();
    share();
    await moveStore(theirs);
    const moved = await moveStore(ours);

    expect(moved.runs).toEqual({ added: 3, present: 1 });
    expect(moved.notes.join("\n")).toMatch(/"bo" is kept as.*\n.*1 run kept but not.*\n.*1 grade/);
    const shared = await ours.store();
    const runs = await shared.runsOf("quiz", [slot("b")]);
    expect([...(await shared.outputs(runs.map((run) => run.serial))).values()]).toEqual([
      "perhaps",
      "no",
    ]);
    expect(runs.map((run) => run.counted)).toEqual([true, false]);
    expect((await shared.gradesOf(await shared.runSerials("quiz"))).at(-1)?.grade).toEqual(FAIL);
    expect(await shared.variants("quiz")).toEqual([variant("ada"), variant("bo", "their bo")]);
    expect((await shared.spending()).usd).toBe(3);
    expect((await checkStore(shared)).damaged).toEqual([]);
  });

  test("is refused while a run is under way, or if the local store is damaged", async () => {
    const workspace = await clone();
    await workspace.store();
    await workspace.close();
    const local = await openLocalStore(workspace);
    onTestFinished(local.close);
    share();
    const [claim] = attempt(slot("a"), "one");
    await local.claim(claim, LEASE);
    await expect(moveStore(workspace)).rejects.toThrow("1 run under way");
    await local.renewClaims({ ...LEASE, milliseconds: -1 });
    await local.putBlob(BLOB, [Buffer.from("other")]);
    await expect(moveStore(workspace)).rejects.toThrow(`blob ${BLOB}`);
    await local.putBlob(BLOB, [Buffer.from("evidence")]);
    await moveStore(workspace);
    expect(await (await workspace.store()).lapsedClaims("two")).toEqual([claim]);
  });
});

test("the variable comes before the file, which may hold no password", async () => {
  const { root } = await clone();
  const configure = (url: string, encoding: BufferEncoding = "utf8") =>
    writeFile(join(root, "groundseal.yaml"), `\uFEFFstore: { url: "${url}" }\n`, encoding);
  await configure("postgres://ada@127.0.0.1:1/runs", "utf16le");
  expect(await storeUrl(root)).toBe("postgres://ada@127.0.0.1:1/runs");
  for (const url of [
    "postgres://a:hun/ter2@127.0.0.1/d",
    "postgres://127.0.0.1/d?password=hunter2",
  ]) {
    await configure(url);
    const { message } = await storeUrl(root).catch((error) => error);
    expect(message).toContain("must not hold a password");
    expect(message).not.toContain("ter2");
  }
  vi.stubEnv("GROUNDSEAL_STORE_URL", "postgres://127.0.0.1:1/other");
  expect(await storeUrl(root)).toBe("postgres://127.0.0.1:1/other");
  expect(() => readSecret({ path: "variants/a.yaml" } as any, "GROUNDSEAL_STORE_URL")).toThrow(
    "can open the shared store",
  );
});
