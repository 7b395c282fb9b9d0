import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Kit } from "../../../schemas/kit.ts";
import type { VariantRef } from "../../../schemas/pipeline.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { recordedAudit } from "../../audit/disputes.ts";
import { environmentNamed, type Dataset } from "../../dataset/cases.ts";
import { GroundsealError } from "../../base/errors.ts";
import {
  auditPaths,
  listStatements,
  newestAudit,
  RETIREMENTS_FOLDER,
  REVOCATIONS_FOLDER,
  SEALED_FOLDER,
  sealsIn,
} from "../../base/records.ts";
import { countedVariants, loadOrdered } from "../../running/runs.ts";
import { getBytes, getJson, putJson } from "../../base/store.ts";
import { mapConcurrently, unique } from "../../base/values.ts";
import { listFolder, unlessMissing } from "../../base/system.ts";
import { sha256 } from "../../base/data.ts";
import {
  datasetPath,
  judgePath,
  readSettings,
  SETTINGS_FILE,
  SIGNERS_FILE,
  type Workspace,
} from "../../base/workspace.ts";
import { fillRunFolder, withTemporaryFolder, type CodeFile } from "../../base/sandbox.ts";

const FILES_AT_ONCE = 8;

interface DatasetKitOptions {
  variants?: readonly VariantRef[];
  /** The environment whose audit the work continues. */
  auditsOf?: string;
}

/** Stores what work on a dataset reads from the work tree, for a worker that has none. */
export async function packDatasetKit(
  workspace: Workspace,
  dataset: Dataset,
  { variants = [], auditsOf }: DatasetKitOptions,
): Promise<Hash> {
  const { judge } = dataset.plan;
  const statements = await listStatements(workspace, dataset.name);
  const paths = [
    SIGNERS_FILE,
    ...(await pathsIn(workspace, RETIREMENTS_FOLDER)),
    ...(await pathsIn(workspace, REVOCATIONS_FOLDER)),
    ...statements.flatMap(({ path }) => [path, `${path}.sig`]),
    ...(judge ? [judgePath(judge.name)] : []),
    ...(auditsOf === undefined ? [] : await auditsToBuildOn(workspace, dataset, auditsOf)),
  ];
  const files = await readPresent(workspace, paths);
  // The records in a kit are read as they are here, so the values behind their seals go along.
  const sealed = unique(files.flatMap(({ bytes }) => sealsIn(bytes.toString())));
  for (const { name, definition } of dataset.environments) {
    if (definition.external.length === 0) continue;
    const values = sealed.map((hash) => datasetPath(dataset.name, name, SEALED_FOLDER, hash));
    for (const value of await readPresent(workspace, values)) files.push(value);
  }
  for (const variant of variants) files.push(...(await filesOf(workspace, dataset, variant)));
  return pack(workspace, files, await countedVariants(workspace, dataset));
}

export async function packJudgeKit(workspace: Workspace, judge: string): Promise<Hash> {
  return pack(workspace, await readPresent(workspace, [judgePath(judge)]));
}

async function pack(
  workspace: Workspace,
  files: readonly CodeFile[],
  variants?: Kit["variants"],
): Promise<Hash> {
  const store = await workspace.store();
  const all = [await travellingSettings(workspace), ...files];
  const distinct = [...new Map(all.map((file) => [file.path, file])).values()];
  const listed = await mapConcurrently(distinct, FILES_AT_ONCE, async ({ bytes, ...file }) => {
    const hash = sha256(bytes);
    if (!(await store.hasBlob(hash))) await store.putBlob(hash, [bytes]);
    return { ...file, hash };
  });
  return putJson(store, { version: 1, files: listed, variants } satisfies Kit);
}

/** Addresses stay behind: each worker has its own. */
async function travellingSettings(workspace: Workspace): Promise<CodeFile> {
  const { models, council, sandbox, budget, concurrency, outageSeconds } =
    await readSettings(workspace);
  const text = JSON.stringify({ models, council, sandbox, budget, concurrency, outageSeconds });
  return { path: SETTINGS_FILE, bytes: Buffer.from(text), isExecutable: false };
}

/** The very bytes that gave the variant its hash. */
async function filesOf(
  workspace: Workspace,
  { plan }: Dataset,
  variant: VariantRef,
): Promise<CodeFile[]> {
  const files: CodeFile[] = [];
  await loadOrdered(workspace, variant, plan, (file) => files.push(file));
  if (files.every(({ path }) => path !== SETTINGS_FILE)) return files;
  throw new GroundsealError(
    "invalid-input",
    `The variant ${variant.name} has ${SETTINGS_FILE} among its files, and that is never put in a shared store.`,
    "Leave it out of `files`.",
  );
}

/** A new audit builds on two at most: the newest, and the newest of the environment as it is. */
async function auditsToBuildOn(
  workspace: Workspace,
  dataset: Dataset,
  name: string,
): Promise<string[]> {
  const audits = [
    await newestAudit(workspace, dataset.name, name),
    await recordedAudit(workspace, dataset, environmentNamed(dataset, name)),
  ];
  return auditPaths(
    workspace,
    dataset.name,
    name,
    audits.flatMap((it) => it?.id ?? []),
  );
}

async function pathsIn({ root }: Workspace, folder: string): Promise<string[]> {
  const entries = await listFolder(join(root, folder));
  return entries.filter((entry) => !entry.isDirectory()).map(({ name }) => `${folder}/${name}`);
}

async function readPresent({ root }: Workspace, paths: readonly string[]): Promise<CodeFile[]> {
  const files = await mapConcurrently(paths, FILES_AT_ONCE, async (path) => {
    const bytes = await unlessMissing(readFile(join(root, path)));
    return bytes ? [{ path, bytes, isExecutable: false }] : [];
  });
  return files.flat();
}

/**
 * Lends `work` a kit as a workspace of its own, with every file checked against its hash. Without a
 * kit, it gets the worker's own checkout.
 */
export async function withKit<Result>(
  home: Workspace,
  kit: Hash | undefined,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  if (!kit) return work(home);
  const store = await home.store();
  const { files: listed, variants } = await getJson(store, kit, Kit);
  const files = await mapConcurrently(listed, FILES_AT_ONCE, async ({ hash, ...file }) => ({
    ...file,
    bytes: await getBytes(store, hash),
  }));
  return withTemporaryFolder(async (folder) => {
    const { root, start } = fillRunFolder(folder, files, []);
    const unpacked = join(root, start);
    // Records are written by renaming, which needs a scratch folder on the same disk.
    return work({ ...home, root: unpacked, scratch: join(root, "scratch"), home, variants });
  });
}
