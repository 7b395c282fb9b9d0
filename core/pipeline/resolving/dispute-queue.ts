import type { Dispute, DisputeList, ListedDispute } from "../../../schemas/dispute.ts";
import type { DisputeQueue, QueueFilters } from "../../../schemas/console/disputes.ts";
import type { Paging } from "../../../schemas/console/route.ts";
import { listDisputesIn } from "../../audit/disputes/list-disputes.ts";
import type { Dataset } from "../../dataset/loading/dataset.ts";
import { openDataset } from "../../grading/loading/load.ts";
import { resolutionsByCase, type SignedResolution } from "../../base/records/resolutions.ts";
import { readRecords } from "../../base/records/statements.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { readingOnce } from "../../base/workspace/read-once.ts";

/** One reading of a dataset's files and records, from which all that a reviewer sees is taken. */
export interface DisputedDataset {
  dataset: Dataset;
  list: DisputeList;
  histories: Map<string, SignedResolution[]>;
}

export async function readDisputedDataset(
  opened: Workspace,
  name: string,
): Promise<DisputedDataset> {
  const workspace = readingOnce(opened);
  const dataset = await openDataset(workspace, name);
  const { statements } = await readRecords(workspace, name);
  const list = await listDisputesIn({ workspace, dataset, statements }, { all: true });
  return { dataset, list, histories: resolutionsByCase(statements) };
}

export function queueOf({ list }: DisputedDataset, wanted: QueueFilters & Paging): DisputeQueue {
  const { state, environment, kind, search = "", offset, limit } = wanted;
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const found = list.disputes.filter(
    (dispute) =>
      (state === "all" || dispute.state === state) &&
      dispute.environment === (environment ?? dispute.environment) &&
      dispute.kind === (kind ?? dispute.kind) &&
      (words.length === 0 || mentions(dispute, words)),
  );
  const resolved = list.disputes.filter((dispute) => dispute.state === "resolved").length;
  return {
    total: found.length,
    items: found.slice(offset, offset + limit).map(queued),
    counts: { ...list.counts, resolved },
    environments: list.environments,
  };
}

function mentions({ case: id, task, reason, keys }: ListedDispute, words: string[]): boolean {
  const text = [id, task, reason, ...keys.map(({ expected }) => expected)].join("\n").toLowerCase();
  return words.every((word) => text.includes(word));
}

function queued(dispute: Dispute): DisputeQueue["items"][number] {
  const { case: id, environment, kind, score, state, reason, council } = dispute;
  return { case: id, environment, kind, score, state, reason, council: council?.outcome };
}
