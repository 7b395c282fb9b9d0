import { createHash } from "node:crypto";
import { Grade } from "../../../schemas/grade.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { StoreCheck } from "../../../schemas/store.ts";
import { systemCodeOf, toFailure } from "../../base/errors.ts";
import {
  damaged,
  isChunkSound,
  listChunks,
  listReplies,
  listRuns,
  lostRuns,
  miscountedSlots,
  storedDatasets,
  type ListedRun,
  type Store,
} from "../../base/store.ts";
import { shortHash } from "../../base/data.ts";
import { quote } from "../../base/values.ts";
import { storedLog } from "../../results/traces.ts";
import type { Run, RunAccount } from "../../../schemas/run.ts";

const MOST_SHOWN = 20;

/** JSON has written a metric that was no finite number as null, which is no damage. */
const GradeForm = Grade.omit({ metrics: true });

interface Inspection extends StoreCheck {
  store: Store;
}

/** Reads everything in the store and compares it with its hash. Damage is listed, never thrown. */
export async function checkStore(store: Store): Promise<StoreCheck> {
  const checked = { runs: 0, grades: 0, replies: 0, blobs: 0, logs: 0, chunks: 0 };
  const work: Inspection = { store, checked, damaged: [] };
  await inspect(work, "the database", () => checkStructure(work));
  await inspect(work, "the runs", async () => {
    for (const dataset of await storedDatasets(store.tables)) await checkDataset(work, dataset);
  });
  await inspect(work, "the replies", () => checkReplies(work));
  await inspect(work, "the blobs", () => checkBlobs(work));
  await inspect(work, "the logs", () => checkLogs(work));
  await inspect(work, "the chunks", () => checkChunks(work));
  return { checked, damaged: work.damaged };
}

async function checkStructure({ store: { tables }, damaged: found }: Inspection): Promise<void> {
  for (const problem of await tables.fileFaults()) found.push({ what: "store.db", problem });
  for (const serial of await lostRuns(tables))
    found.push({ what: `run number ${serial}`, problem: "only its output or grades are left" });
  for (const { dataset, caseId, round, variantHash } of await miscountedSlots(tables)) {
    found.push({
      what: `${dataset}, case ${quote(caseId)}, variant ${shortHash(variantHash)}, round ${round}`,
      problem: "the run that counts is not the first that is no harness fault",
    });
  }
}

async function checkDataset(work: Inspection, dataset: string): Promise<void> {
  const { store, checked } = work;
  const used = new Set<string>();
  async function checkRuns(runs: readonly ListedRun[]): Promise<void> {
    await readRuns(store, runs);
    const grades = await store.gradesOf(runs.map(({ serial }) => serial));
    if (grades.some(({ grade }) => !GradeForm.safeParse(grade).success))
      throw damaged("a run has a grade that is not well formed");
    checked.grades += grades.length;
  }
  for await (const runs of listRuns(store.tables, dataset)) {
    checked.runs += runs.length;
    for (const { variantHash } of runs) used.add(variantHash);
    if ((await damageIn(() => checkRuns(runs))) === undefined) continue;
    for (const run of runs) {
      const where = `${dataset}, case ${quote(run.caseId)}, round ${run.round}`;
      await inspect(work, `run ${shortHash(run.id)} (${where})`, () => checkRuns([run]));
    }
  }
  for (const { hash } of await store.variantStates(dataset)) used.delete(hash);
  for (const hash of used) {
    const what = `variant ${shortHash(hash)} (${dataset})`;
    work.damaged.push({ what, problem: "only its runs are left" });
  }
}

async function checkReplies(work: Inspection): Promise<void> {
  for (const table of ["seat_replies", "council_notes"] as const) {
    for await (const page of listReplies(work.store.tables, table)) {
      work.checked.replies += page.length;
      for (const { key, json } of page)
        await inspect(work, `reply ${shortHash(key)}`, () => JSON.parse(json));
    }
  }
}

async function checkBlobs(work: Inspection): Promise<void> {
  for (const hash of await work.store.tables.blobHashes()) {
    work.checked.blobs += 1;
    await inspect(work, `blob ${hash}`, () => verifyBlob(work.store, hash));
  }
}

async function checkLogs(work: Inspection): Promise<void> {
  for (const { id, file } of await work.store.sources()) {
    work.checked.logs += 1;
    await inspect(work, `log ${shortHash(id)} (${file})`, () => verifyLog(work.store, id));
  }
}

/** Also those that nothing lists yet, since the next equal text would rely on them. */
async function checkChunks(work: Inspection): Promise<void> {
  const isSound = isChunkSound(work.store);
  for await (const chunk of listChunks(work.store.tables)) {
    work.checked.chunks += 1;
    await inspect(work, `chunk ${shortHash(chunk.hash)}`, async () => {
      if (!(await isSound(chunk))) throw damaged("it differs from its hash");
    });
  }
}

async function inspect(work: Inspection, what: string, check: () => unknown): Promise<void> {
  const problem = await damageIn(check);
  if (problem !== undefined) work.damaged.push({ what, problem });
}

/** A store that cannot be reached is not damaged, so such errors pass through. */
async function damageIn(check: () => unknown): Promise<string | undefined> {
  try {
    await check();
    return undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return "its JSON cannot be read";
    const { code, message } = toFailure(error);
    const isDamage = ["store-damaged", "run-changed", "invalid-input"].includes(code);
    if (!isDamage && systemCodeOf(error) !== "EIO") throw error;
    return message.replace(/^The store is damaged: |^Run .* was changed in the store: |\.$/g, "");
  }
}

export function verifyBlob(store: Store, hash: Hash): Promise<void> {
  return verify(store.openBlob(hash), hash, "blob");
}

export async function verifyLog(store: Store, id: Hash): Promise<void> {
  await verify((await storedLog(store, id)).read(), id, "log");
}

async function verify(content: AsyncIterable<Uint8Array>, hash: Hash, kind: string): Promise<void> {
  const hasher = createHash("sha256");
  for await (const piece of content) hasher.update(piece);
  if (hasher.digest("hex") !== hash)
    throw damaged(`${kind} ${shortHash(hash)} differs from its hash`);
}

export function describeDamage(found: StoreCheck["damaged"]): string[] {
  const lines = found.slice(0, MOST_SHOWN).map(({ what, problem }) => `${what}: ${problem}`);
  const rest = found.length - lines.length;
  return rest > 0 ? [...lines, `and ${rest} more, which \`doctor --store --json\` lists`] : lines;
}

interface WholeRun {
  run: Run & ListedRun;
  account: RunAccount | undefined;
}

/** Each with its output and transcript, which the store checks against its id. */
export async function readRuns(store: Store, listed: readonly ListedRun[]): Promise<WholeRun[]> {
  const serials = listed.map(({ serial }) => serial);
  const [outputs, accounts] = [await store.outputs(serials), await store.transcripts(serials)];
  return listed.map((head) => ({
    run: { ...head, output: outputs.get(head.serial) ?? "" },
    account: accounts.get(head.serial),
  }));
}
