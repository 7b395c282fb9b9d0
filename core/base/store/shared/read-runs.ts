// Every way to read a stored run. Each checks what it gives against the run's id.
import type { Hash } from "../../../../schemas/primitives.ts";
import type { RunAccount } from "../../../../schemas/run.ts";
import type { Serving } from "../../../../schemas/serving.ts";
import { GroundsealError } from "../../errors.ts";
import { inBatches, unique } from "../../system/collections.ts";
import { shortHash } from "../../system/hash.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { readingAhead } from "../packing/batched-chunks.ts";
import { chunksOfText, endsOfText, hashOfText, unpackText } from "../packing/run-texts.ts";
import type { StoredText } from "../packing/run-texts.ts";
import { attemptId, contentId } from "../run-id.ts";
import {
  HEAD_COLUMNS,
  isCounted,
  isOfTask,
  outputHashOf,
  summariser,
  toHead,
} from "../run-rows.ts";
import type { HeadRow, RunHead, SummaryRows } from "../run-rows.ts";
import type { CaseRuns, RunSummary, Store } from "../store.ts";
import type { Database } from "./database.ts";

const RUNS_AT_ONCE = 1000;
const MOST_REMEMBERED = 100_000;
const CLAIM = /"claim":"([^"\\]*)"/g;
const SERVED_BY = /^\{"version":1,"claim":"[^"]*","servedBy":(\[.*?"\}\]),"steps":/;
const OTHER_ID = "its fields or transcript differ from its id";

type RunReader = Pick<
  Store,
  "runsOf" | "runsOfCases" | "runAt" | "outputs" | "transcripts" | "servings"
>;

/** A run as its row has it, and the id that the row's fields give. */
interface Named {
  serial: number;
  run: RunHead;
  content: Hash;
}

export function runReader(database: Database, chunks: ChunkStore, rowsOf: SummaryRows): RunReader {
  const summarise = summariser();
  /** The content that each attempt's id was found to name, which stays true whatever is edited. */
  const proven = new Map<Hash, Hash>();
  const lastClaims = new Map<Hash, string>();
  const isProven = ({ run, content }: Named): boolean =>
    run.id === content || proven.get(run.id) === content;

  async function heads(serials: readonly number[]): Promise<Named[]> {
    const rows = await database.rows<HeadRow & { serial: number; outputHash: Hash }>(
      `SELECT serial, ${HEAD_COLUMNS}, output_hash AS "outputHash" FROM runs
       WHERE serial = ANY($1) ORDER BY serial`,
      [serials],
    );
    return rows.map(({ serial, outputHash, ...row }) => {
      const run = toHead(row);
      return { serial, run, content: contentId(run, outputHash) };
    });
  }

  async function headAt(serial: number): Promise<Named> {
    const [named] = await heads([serial]);
    if (!named) throw new Error(`The store has no run ${serial}.`);
    return named;
  }

  async function storedAccounts(
    runs: readonly { serial: number }[],
  ): Promise<Map<number, StoredText>> {
    const rows = await database.tuples<[number, string, Buffer | null]>(
      "SELECT serial, account, packed FROM transcripts WHERE serial = ANY($1) ORDER BY serial",
      [runs.map(({ serial }) => serial)],
    );
    return new Map(rows.map(([serial, text, packed]) => [serial, packed ?? text]));
  }

  /** `mostChunks` is how many of each text's chunks are likely to be read. */
  function aheadOf(texts: Iterable<StoredText>, mostChunks?: number): ChunkStore {
    const upcoming = [...texts].flatMap((stored) => chunksOfText(stored).slice(0, mostChunks));
    return readingAhead(chunks, unique(upcoming.map(({ hash }) => hash)));
  }

  /**
   * Checks an attempt's fields without unpacking its whole account. Any claim that gives the id
   * proves them, so a wrong guess does no harm.
   */
  async function hasFittingClaim(
    source: ChunkStore,
    { run, content }: Named,
    stored: StoredText,
  ): Promise<boolean> {
    const transcript = hashOfText(stored);
    for await (const claim of likelyClaims(source, stored, lastClaims.get(run.variantHash))) {
      if (attemptId(content, claim, transcript) !== run.id) continue;
      lastClaims.set(run.variantHash, claim);
      return true;
    }
    return false;
  }

  async function checkFields(attempts: readonly Named[]): Promise<void> {
    for (const batch of inBatches(attempts, RUNS_AT_ONCE)) {
      const accounts = await storedAccounts(batch);
      const source = aheadOf(accounts.values(), 1);
      if (proven.size > MOST_REMEMBERED) proven.clear();
      for (const named of batch) {
        const stored = accounts.get(named.serial);
        if (stored !== undefined && (await hasFittingClaim(source, named, stored)))
          proven.set(named.run.id, named.content);
        else await checkedAccount(source, named, stored);
      }
    }
  }

  async function runsOfCases(...given: Parameters<Store["runsOf"]>): Promise<CaseRuns> {
    const runs: RunSummary[] = [];
    const stale = new Map<string, number>();
    const attempts: Named[] = [];
    for (const { task, row } of await rowsOf(...given)) {
      if (isOfTask(row)) {
        const run = summarise(task, row);
        const named = { serial: run.serial, run, content: contentId(run, outputHashOf(row)) };
        if (!isProven(named)) attempts.push(named);
        runs.push(run);
      } else if (isCounted(row)) stale.set(task.caseId, (stale.get(task.caseId) ?? 0) + 1);
    }
    await checkFields(attempts);
    checkCounted(runs);
    return { runs, stale };
  }

  return {
    runsOfCases,
    runsOf: async (...given) => (await runsOfCases(...given)).runs,
    async runAt(serial) {
      const named = await headAt(serial);
      if (!isProven(named)) await checkFields([named]);
      return named.run;
    },
    // A serial comes from `runsOf` or goes to `runAt`, which tie the output's hash to the id.
    async outputs(serials) {
      const rows = await database.tuples<[number, Hash, string | null, Buffer | null]>(
        `SELECT serial, output_hash, output, packed FROM runs LEFT JOIN outputs USING (serial)
         WHERE serial = ANY($1) ORDER BY serial`,
        [serials],
      );
      const source = aheadOf(rows.map((row) => row[3]).filter((packed) => packed !== null));
      const outputs = new Map<number, string>();
      for (const [serial, hash, text, packed] of rows) {
        const stored = packed ?? text;
        if (stored === null || hashOfText(stored) !== hash) {
          const fault = stored === null ? "is missing" : "differs from its hash";
          throw changed((await headAt(serial)).run, `its output ${fault}`);
        }
        outputs.set(
          serial,
          typeof stored === "string" ? stored : await unpackText(source, stored, "output"),
        );
      }
      return outputs;
    },
    async transcripts(serials) {
      const runs = await heads(serials);
      const stored = await storedAccounts(runs);
      const source = aheadOf(stored.values());
      const accounts = new Map<number, RunAccount>();
      for (const named of runs) {
        const account = await checkedAccount(source, named, stored.get(named.serial));
        if (account) accounts.set(named.serial, account);
      }
      return accounts;
    },
    async servings(serials) {
      const servings = new Map<number, Serving[]>();
      for (const batch of inBatches(serials, RUNS_AT_ONCE)) {
        const accounts = await storedAccounts(batch.map((serial) => ({ serial })));
        const source = aheadOf(accounts.values(), 1);
        for (const [serial, stored] of accounts) {
          for await (const start of endsOfText(source, stored, "transcript")) {
            const list = SERVED_BY.exec(start)?.[1];
            if (list) servings.set(serial, JSON.parse(list) as Serving[]);
            break;
          }
        }
      }
      return servings;
    },
  };
}

/** The runs of one log share a claim. Otherwise, it stands at one end of the account. */
async function* likelyClaims(
  source: ChunkStore,
  stored: StoredText,
  last: string | undefined,
): AsyncGenerator<string> {
  if (last !== undefined) yield last;
  for await (const end of endsOfText(source, stored, "transcript"))
    for (const [, claim = ""] of end.matchAll(CLAIM)) yield claim;
}

/** An archive may bring an account with no claim, from which no id can be derived. */
async function checkedAccount(
  source: ChunkStore,
  { run, content }: Named,
  stored: StoredText | undefined,
): Promise<RunAccount | undefined> {
  if (stored === undefined) {
    if (run.id !== content) throw changed(run, OTHER_ID);
    return undefined;
  }
  const json = typeof stored === "string" ? stored : await unpackText(source, stored, "transcript");
  const account = parsed(json);
  if (!account) throw changed(run, "its transcript cannot be read");
  const { claim } = account;
  if (claim !== undefined && attemptId(content, claim, hashOfText(stored)) !== run.id)
    throw changed(run, OTHER_ID);
  return account;
}

function parsed(json: string): RunAccount | null {
  try {
    return JSON.parse(json) as RunAccount | null;
  } catch {
    return null;
  }
}

/** No hash covers whether a run counts, but its slot's runs, which come together and in order, tell. */
function checkCounted(runs: readonly RunSummary[]): void {
  let filler: RunSummary | undefined;
  for (const run of runs) {
    const mayCount = run.outcome !== "harness-fault";
    if (mayCount && !(filler && isSameSlot(filler, run))) filler = run;
    if (run.counted !== (run.serial === filler?.serial))
      throw changed(run, `it is marked as ${run.counted ? "" : "not "}filling its slot`);
  }
}

function isSameSlot(left: RunHead, right: RunHead): boolean {
  return (
    left.round === right.round &&
    left.variantHash === right.variantHash &&
    left.caseId === right.caseId &&
    left.taskHash === right.taskHash
  );
}

function changed({ id, caseId, round }: RunHead, how: string): GroundsealError {
  return new GroundsealError(
    "run-changed",
    `Run ${shortHash(id)} (case ${JSON.stringify(caseId)}, round ${round}) was changed in the store: ${how}.`,
    "List all the damage with `groundseal doctor --store`. Restore .groundseal/store.db, or the shared database, from a backup.",
  );
}
