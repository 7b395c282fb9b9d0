import { SourceIdsFile, type HitsImported } from "../../../../../schemas/holdout.ts";
import { GroundsealError } from "../../../../base/errors.ts";
import { takeSnapshot } from "../../../../dataset/integrity.ts";
import { sum } from "../../../../base/values.ts";
import { datasetPath, writeWorkspaceFile, type Workspace } from "../../../../base/workspace.ts";
import { ANSWER_HITS_FILE, ENVIRONMENT, readStored, SOURCE_IDS_FILE } from "../files.ts";
import { fingerprint } from "../rule.ts";
import { readAnswerHits } from "../truth.ts";
import { readHits } from "./feed-hits.ts";
import type { ReadOptions } from "../../../../base/reading.ts";
import { importer } from "../../../../dataset/editing.ts";

export interface ImportHitsOptions extends ReadOptions {
  dataset: string;
  file: string;
}

/** Records what agents' rules hit when they were run elsewhere. A rule's later list replaces its earlier. */
export const importHits = importer({
  // The file is read against the corpus's ids, and so only once the dataset is locked.
  read: ({ file }: ImportHitsOptions) => file,
  write: addHits,
});

async function addHits(
  workspace: Workspace,
  file: string,
  { dataset, ...reading }: ImportHitsOptions,
): Promise<HitsImported> {
  const snapshot = await takeSnapshot(workspace, dataset);
  const idsPath = `${ENVIRONMENT}/${SOURCE_IDS_FILE}`;
  if (!snapshot.files.has(idsPath)) {
    const hint = "Make it with `groundseal import holdout`.";
    throw new GroundsealError("usage", `${dataset} is no holdout dataset.`, hint);
  }
  const { ids } = await readStored(snapshot, idsPath, SourceIdsFile);
  const listed = await readHits(file, new Map(ids), fingerprintOf, reading);
  const hits = Object.fromEntries([...(await readAnswerHits(snapshot, ENVIRONMENT)), ...listed]);
  const path = datasetPath(dataset, ENVIRONMENT, ANSWER_HITS_FILE);
  await writeWorkspaceFile(workspace, path, `${JSON.stringify({ version: 1, hits })}\n`);
  return { dataset, rules: listed.size, hits: sum([...listed.values()].map((it) => it.length)) };
}

function fingerprintOf(written: string): string | undefined {
  if (written === "") return undefined;
  return /^[\da-f]{12}$/.test(written) ? written : fingerprint(written);
}
