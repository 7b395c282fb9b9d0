import type { Grade } from "../../../schemas/grade.ts";
import type { SeatReply } from "../../../schemas/judge.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Run, RunAccount, RunOutcome, Slot, Variant } from "../../../schemas/run.ts";
import type { Serving } from "../../../schemas/serving.ts";
import type { WorkStore } from "./work-store.ts";
import type { ChunkStore } from "./chunk-store.ts";

export type TaskRef = Pick<Slot, "caseId" | "taskHash">;

/** A run without its output, which may be large. */
export interface RunSummary extends Slot {
  /** The store's own short name for the run. */
  serial: number;
  id: Hash;
  outcome: RunOutcome;
  /** Whether it fills its slot. Faults and latecomers are kept, uncounted. */
  counted: boolean;
  outputBytes: number;
  costUsd: number | undefined;
  seconds: number | undefined;
}

export interface CaseRuns {
  runs: RunSummary[];
  /** By case, how many counted runs were made for another form of its task, if any were. */
  stale: Map<string, number>;
}

export interface StoredGrade {
  serial: number;
  criterionKey: Hash;
  grade: Grade;
}

export interface RunWriter {
  /** Adds the variant, or corrects its family. It supersedes any other state of that name. */
  putVariant(variant: Variant): Promise<void>;
  /** The counted runs of this case, variant and round, under every task that the case has had. */
  earlierRuns(slot: Omit<Slot, "taskHash">): Promise<Pick<Run, "taskHash" | "outputHash">[]>;
  addRun(run: Run, account?: RunAccount): Promise<void>;
}

export interface BlobStore {
  hasBlob(hash: Hash): Promise<boolean>;
  /** Keeps nothing if `content` throws. The caller vouches for the hash; readers check it. */
  putBlob(hash: Hash, content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<void>;
  openBlob(hash: Hash): AsyncIterable<Uint8Array>;
}

/** What the seats of judges and councils have said, by a key of the seat and the question. */
export interface ReplyStore {
  seatReply(key: Hash): Promise<SeatReply | undefined>;
  /** The first reply under a key stands, and is returned. */
  addSeatReply(key: Hash, reply: SeatReply): Promise<SeatReply>;
  /** Whether any reply, to any judge, came from a model of this name at another server. */
  hasRepliesFromElsewhere(serving: Serving): Promise<boolean>;
  /** A blind answer or an opinion, for the caller to parse. The first under a key stands. */
  councilNote(key: Hash): Promise<unknown>;
  addCouncilNote(key: Hash, note: object): Promise<void>;
}

export interface Tables {
  /** `sql` is written as the shared queries are. */
  select<Row extends object>(sql: string, values?: readonly unknown[]): Promise<Row[]>;
  blobHashes(): Promise<Hash[]>;
  /** What the database's own check of its files finds. */
  fileFaults(): Promise<string[]>;
}

/**
 * Runs, grades and snapshots. Runs and grades are only ever added. A superseded state of a variant
 * keeps its runs, but `variants`, `runsOf` and `countRunsByCase` leave it out. That tells only
 * which state ran last: which one counts depends on the checkout, so results ask `countedStore`.
 * Whatever reads a run's fields, output or transcript throws `run-changed` if they were edited.
 */
export interface Store
  extends ArchiveStore, BlobStore, PaceStore, ReplyStore, TraceStore, WorkStore {
  /** One transaction: if `write` throws, nothing is added. */
  addRuns<Result>(dataset: string, write: (writer: RunWriter) => Promise<Result>): Promise<Result>;
  /** Oldest first. */
  variants(dataset: string): Promise<Variant[]>;
  /** Oldest first, the superseded ones too. */
  variantStates(dataset: string): Promise<Variant[]>;
  /** With `states`, the runs of just those states, superseded or not. */
  runsOf(
    dataset: string,
    tasks: readonly TaskRef[],
    states?: readonly Hash[],
  ): Promise<RunSummary[]>;
  /** `runsOf`, and in the same pass what it leaves out. */
  runsOfCases(...given: Parameters<Store["runsOf"]>): Promise<CaseRuns>;
  countRuns(dataset: string): Promise<number>;
  hasAnyRun(dataset: string): Promise<boolean>;
  /** Whether any variant, in any state, ever filled a slot of one of these cases. */
  hasRuns(dataset: string, caseIds: readonly string[]): Promise<boolean>;
  /** Counted runs, under every task that each case has had. `states` is as for `runsOf`. */
  countRunsByCase(
    dataset: string,
    caseIds: readonly string[],
    states?: readonly Hash[],
  ): Promise<Map<string, number>>;
  outputs(serials: readonly number[]): Promise<Map<number, string>>;
  /** Of those runs that were made here, or imported from a log. */
  transcripts(serials: readonly number[]): Promise<Map<number, RunAccount>>;
  /** The `servedBy` of those runs that have one, read without their steps. */
  servings(serials: readonly number[]): Promise<Map<number, Serving[]>>;

  /** Grades under every criterion that these runs ever met. Of two for one key, the later holds. */
  gradesOf(serials: readonly number[]): Promise<StoredGrade[]>;
  addGrades(grades: readonly StoredGrade[]): Promise<void>;
  /** The criterion keys that each case had when its results were last shown; flips count from there. */
  baselines(dataset: string, caseIds: readonly string[]): Promise<Map<string, Hash[]>>;
  setBaselines(dataset: string, baselines: ReadonlyMap<string, Hash[]>): Promise<void>;

  /** For `inventory.ts`, which lists all that the store holds. */
  tables: Tables;
  /** A cheap token. It differs after anyone has written to the store, and may at other times. */
  revision(): Promise<string>;
  /**
   * Names the store, the dataset's runs, and the grades that were recomputed otherwise. Grading a
   * run for the first time leaves it as it is. Whoever has other work to do first can ask `ahead`:
   * many runs are then read in another thread, and later calls share that reading.
   */
  runsStamp(dataset: string, options?: { ahead?: boolean }): Promise<Hash>;
  close(): Promise<void>;
}

export interface StoredSource {
  /** The SHA-256 of its bytes. */
  id: Hash;
  /** Its name when it was first ingested. */
  file: string;
  format: string;
  size: number;
}

/** Logs as compressed chunks. Rows are only ever added, and the first under a key stands. */
export interface TraceStore extends ChunkStore {
  /** Oldest first. */
  sources(): Promise<StoredSource[]>;
  source(id: Hash): Promise<(StoredSource & { chunkList: Buffer }) | undefined>;
  /** Whether it was new. Its chunks must be stored already. */
  addSource(source: StoredSource, chunkList: Buffer): Promise<boolean>;
  /** The room that the database takes, with its indexes and part-filled pages. */
  bytesUsed(): Promise<number>;
}

/** One query's place among all that share a pace, in whichever process they are made. */
export interface QueryTurn {
  id: string;
  /** Names the pace. */
  key: string;
  /** How many may be under way at once. */
  concurrent: number;
  /** The least time between two starts. */
  gapMilliseconds: number;
  /** A turn that is not asked for again within this time lapses. */
  leaseMilliseconds: number;
}

export interface PaceStore {
  /**
   * Joins the line, or renews a place in it or a turn under way. Returns 0 once the turn has begun,
   * and until then the milliseconds after which to ask again.
   */
  askTurn(turn: QueryTurn): Promise<number>;
  endTurn(id: string): Promise<void>;
}

export interface VariantState {
  variant: Variant;
  superseded: boolean;
}

export interface Placement {
  serial: number;
  counted: boolean;
}

export interface ArchiveWriter {
  /** Adds or replaces one state, and touches no other. */
  putState(state: VariantState): Promise<void>;
  /** Adds the run unless the store has it. */
  restoreRun(run: Run, account: RunAccount | undefined): Promise<Placement & { isNew: boolean }>;
  /** A grade that the store has under this key stands. */
  restoreGrade(serial: number, criterionKey: Hash, grade: Grade): Promise<void>;
}

/** All that a dataset ever gathered, whether or not it counts today. */
export interface ArchiveStore {
  /** Oldest first. */
  archivedVariants(dataset: string): Promise<VariantState[]>;
  /** Oldest first, which is the order that decided who fills a slot. */
  runSerials(dataset: string): Promise<number[]>;
  /**
   * Differs once the dataset has gained a run or a grade, and may at other times. Unlike `revision`,
   * it can be compared across processes.
   */
  archiveStamp(dataset: string): Promise<string>;
  /** At most two, of any dataset: enough to tell whether the prefix names one run. */
  runsStartingWith(prefix: string): Promise<{ id: Hash; serial: number }[]>;
  runAt(serial: number): Promise<Omit<Run, "output" | "outputHash"> & { counted: boolean }>;
  /** One transaction: if `write` throws, nothing is added. */
  restore<Result>(
    dataset: string,
    write: (writer: ArchiveWriter) => Promise<Result>,
  ): Promise<Result>;
}
