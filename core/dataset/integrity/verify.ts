import type { Hash } from "../../../schemas/primitives.ts";
import { EXIT_STATUS } from "../../../schemas/error-codes.ts";
import type { Departure, PinSummary } from "../../../schemas/verification.ts";
import { GroundsealError, toFailure } from "../../base/errors.ts";
import { summariseFingerprint } from "./fingerprint-summary.ts";
import {
  authenticate,
  listStatements,
  manifestPath,
  ofKind,
  planApproval,
  readManifest,
  readTrust,
  type Authentic,
} from "../../base/records.ts";
import { unique } from "../../base/values.ts";
import { datasetPath, noSuchDataset, type Workspace } from "../../base/workspace.ts";
import { changedError, differences } from "./differences.ts";
import { checkCheckpoints, findPin, type FoundPin } from "./find-pin.ts";
import { compareFiles, expandManifest, type FileHashes } from "./manifest.ts";
import { planHash } from "./plan.ts";
import type { Scan } from "./scan.ts";
import { scanDataset, snapshotOfScan, takeSnapshot, type Snapshot } from "./snapshot.ts";

export interface VerifyOptions {
  /** Refuse any dataset hash but this one. */
  expect?: string;
  /** An allowed-signers file to trust in place of the workspace's. */
  signers?: string;
}

const MOST_CHANGES = 5;

declare const verified: unique symbol;

/** The only thing that can be run or graded, and only this file can make one. */
export interface VerifiedSnapshot extends Snapshot {
  readonly [verified]: true;
  /** Absent while the work is provisional. */
  readonly pin?: PinSummary;
  /** Of provisional work on a dataset that has a pin. */
  readonly departure?: Departure;
  /** The allowed-signers file that it was verified against, if not the workspace's. */
  readonly signersFile?: string;
}

export type PinnedSnapshot = VerifiedSnapshot & { readonly pin: PinSummary };

/** `D` is the work tree, checked against the newest pin. `D@vN` is that version's tag. */
export function parseReference(reference: string): { dataset: string; version?: number } {
  const [, dataset, version] = /^(.+)@v([1-9]\d{0,8})$/.exec(reference) ?? [];
  return dataset ? { dataset, version: Number(version) } : { dataset: reference };
}

/** A snapshot that equals its pin in every byte. Throws a refusal otherwise. */
export async function pinnedSnapshot(
  workspace: Workspace,
  reference: string,
  options: VerifyOptions = {},
): Promise<PinnedSnapshot> {
  const { dataset, version } = parseReference(reference);
  const trust = await readTrust(workspace, options.signers);
  const [finding, scanning] = [
    findPin({ workspace, dataset, trust }, version),
    version ? undefined : scanDataset(workspace, dataset),
  ];
  await Promise.allSettled([finding, scanning]);
  const scan = await scanning;
  const found = await finding.catch(async (error: unknown) => {
    const isAbsent =
      scan?.files.size === 0 && error instanceof GroundsealError && error.code === "unpinned";
    throw isAbsent ? await noSuchDataset(workspace, dataset) : error;
  });

  checkExpected(dataset, options.expect, [found.hash]);
  const snapshot = scan
    ? await matchWorkTree(workspace, found, scan)
    : await matchTag(workspace, found);
  return { ...(await withPin(snapshot, found)), signersFile: options.signers };
}

async function withPin(snapshot: Snapshot, found: FoundPin): Promise<PinnedSnapshot> {
  await checkCheckpoints(found, snapshot);
  return { ...snapshot, pin: summarise(found) } as PinnedSnapshot;
}

/** Before the pin, work needs an approved plan, and is provisional. */
export function provisionalSnapshot(
  snapshot: Snapshot,
  statements: readonly Authentic[],
): VerifiedSnapshot {
  if (planApproval(statements, planHash(snapshot))) return snapshot as VerifiedSnapshot;
  throw new GroundsealError(
    "out-of-order",
    `the plan of ${snapshot.dataset} is not approved, and nothing is drafted, run or graded before it is.`,
    [{ kind: "approve-plan", dataset: snapshot.dataset }],
  );
}

/** The work tree as it is: pinned if it equals a pin that can be trusted, and provisional otherwise. */
export async function workTreeSnapshot(
  workspace: Workspace,
  dataset: string,
  options: VerifyOptions = {},
): Promise<VerifiedSnapshot> {
  const reader = { workspace, dataset, trust: await readTrust(workspace, options.signers) };
  const snapshot = await takeSnapshot(workspace, dataset);
  checkExpected(dataset, options.expect, [snapshot.hash]);
  const signersFile = options.signers;
  let departure: Departure | undefined;
  try {
    const found = await findPin(reader);
    if (found.hash === snapshot.hash) return { ...(await withPin(snapshot, found)), signersFile };
    const all = compareFiles(await pinnedFiles(workspace, found), snapshot.files);
    const changes = all.slice(0, MOST_CHANGES);
    departure = { version: found.pin.version, files: all.length, changes };
  } catch (error) {
    if (EXIT_STATUS[toFailure(error).code] !== EXIT_STATUS.unpinned) throw error;
  }
  const { statements } = await authenticate(reader, await listStatements(workspace, dataset));
  return { ...provisionalSnapshot(snapshot, statements), departure, signersFile };
}

export function checkExpected(
  dataset: string,
  expected: string | undefined,
  acceptable: readonly Hash[],
  path = datasetPath(dataset),
): void {
  if (
    expected === undefined ||
    acceptable.includes(
      expected
        .trim()
        .toLowerCase()
        .replace(/^sha256:/, ""),
    )
  )
    return;
  const contrast =
    expected.trim() === ""
      ? "but the expected hash is empty, as when a variable is not set"
      : `not the expected ${expected}`;
  const message = `has the hash ${acceptable[0] ?? ""}, ${contrast}`;
  throw new GroundsealError(
    "unexpected-hash",
    `${dataset} ${message}.`,
    "Get the state that you expected, or read what changed and pass the new hash in full.",
    [{ code: "unexpected-hash", path, message }],
  );
}

export async function pinnedFiles(
  workspace: Workspace,
  { pin, hash }: FoundPin,
): Promise<FileHashes> {
  const files = await expandManifest(hash, (manifest) =>
    readManifest(workspace, pin.dataset, manifest),
  );
  if (files) return files;
  const problem = {
    code: "record-missing",
    path: manifestPath(pin.dataset, hash),
    message: "or a manifest that it lists is missing or altered",
  };
  throw new GroundsealError(
    "not-allowed",
    `${problem.path} ${problem.message}.`,
    "Restore it with `git restore`.",
    [problem],
  );
}

async function matchWorkTree(workspace: Workspace, found: FoundPin, scan: Scan): Promise<Snapshot> {
  const problems = await differences(await pinnedFiles(workspace, found), scan);
  if (problems.length > 0) throw changedError(found.pin.dataset, found.pin.version, problems);
  return snapshotOfScan(found.pin.dataset, scan);
}

async function matchTag(workspace: Workspace, found: FoundPin): Promise<Snapshot> {
  const { snapshotFromTag } = await import("./tagged.ts");
  return snapshotFromTag(
    workspace,
    found.pin.dataset,
    found.pin.version,
    await pinnedFiles(workspace, found),
  );
}

function summarise({ pin, superseded, statements }: FoundPin): PinSummary {
  const approvals = statements.filter(({ kind }) => kind !== "rejection");
  const waivers: PinSummary["waivers"] = ofKind(statements, "certificate").flatMap(
    ({ environment, waivers }) =>
      waivers.map(({ gate, reason }) => ({ environment, gate, reason })),
  );
  if (pin.secrets)
    waivers.push({ environment: pin.dataset, gate: "secrets", reason: pin.secrets.reason });
  const notes = unique(approvals.flatMap(({ note }) => note ?? []));
  // An environment's signers all certified the same fingerprint.
  const remote = new Map(
    ofKind(statements, "certificate").flatMap(({ environment, fingerprint }) =>
      fingerprint ? [[environment, summariseFingerprint(environment, fingerprint)] as const] : [],
    ),
  );
  return {
    version: pin.version,
    superseded,
    signers: unique(approvals.map(({ signer }) => signer)),
    waivers,
    notes,
    ...(pin.judge && { judge: pin.judge }),
    ...(remote.size > 0 && { fingerprints: [...remote.values()] }),
  };
}
