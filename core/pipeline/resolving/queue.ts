import type {
  DisputeQueue,
  QueuedDispute,
  QueueFilters,
} from "../../../schemas/console/disputes.ts";
import type { Paging } from "../../../schemas/console/route.ts";
import { hasKey } from "../../../schemas/criterion.ts";
import type { Dispute } from "../../../schemas/dispute.ts";
import { closesDispute } from "../../base/records.ts";
import { casesById } from "../../dataset/cases.ts";
import type { DatedResolution, DisputedDataset } from "./review.ts";

interface Row {
  item: QueuedDispute;
  /** Why it was last resolved, which a search looks through too. */
  lastReason?: string;
}

/** One page of the disputes, or of all the cases that someone has signed a resolution of. */
export function queueOf(disputed: DisputedDataset, wanted: QueueFilters & Paging): DisputeQueue {
  const { state, order, environment, kind, search = "", offset, limit } = wanted;
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  // A waiver decides nothing, so a drawn case still waits.
  const states = kind === "spot-check" && state === "open" ? [state, "waived"] : [state];
  const rows = state === "signed" ? signedRows(disputed) : disputeRows(disputed, states);
  const found = rows
    .filter((row) => words.length === 0 || mentions(row, words, disputed))
    .map(({ item }) => item)
    .filter(
      (item) =>
        item.environment === (environment ?? item.environment) &&
        (kind === "spot-check" ? item.drawn : item.kind === (kind ?? item.kind)),
    );
  const { disputes, environments } = disputed.list;
  const counts = { open: 0, resolved: 0, waived: 0, "below-threshold": 0 };
  for (const dispute of disputes) counts[dispute.state]++;
  return {
    total: found.length,
    items: (order === "score" ? found : byTime(found, order)).slice(offset, offset + limit),
    counts,
    environments,
    invalid: disputed.invalid,
  };
}

function disputeRows({ list, signed }: DisputedDataset, states: string[]): Row[] {
  return list.disputes
    .filter((dispute) => states.includes("all") || states.includes(dispute.state))
    .map((dispute) => {
      const history = signed.get(dispute.case) ?? [];
      // A later tag is not what resolved it.
      const closing = history.findLast((one) => closesDispute(one) && !one.isUndone);
      return rowOf(dispute, dispute.state === "resolved" ? closing : history.at(-1));
    });
}

function signedRows({ list, signed }: DisputedDataset): Row[] {
  const disputes = new Map(list.disputes.map((dispute) => [dispute.case, dispute]));
  return [...signed].flatMap(([id, history]): Row | [] => {
    const [dispute, last] = [disputes.get(id), history.at(-1)];
    if (dispute) return rowOf(dispute, last);
    if (!last) return [];
    const { environment, reason } = last;
    const item = { case: id, environment, score: 0, reason, last: briefly(last) };
    return { item };
  });
}

function rowOf(dispute: Dispute, last: DatedResolution | undefined): Row {
  const { case: id, environment, kind, score, state, reason, drawn, council } = dispute;
  const standing = { kind, score, state, reason, drawn, council: council?.outcome };
  return {
    item: { case: id, environment, ...standing, last: last && briefly(last) },
    lastReason: last?.reason,
  };
}

function briefly({ action, signer, decidedBy, signedAt }: DatedResolution): QueuedDispute["last"] {
  return { action, signer, decidedBy, signedAt };
}

function mentions(
  { item, lastReason }: Row,
  words: string[],
  { dataset }: DisputedDataset,
): boolean {
  const { case: id, reason, last } = item;
  const { task, truth } = casesById(dataset).get(id)?.content ?? {};
  const keys = truth?.criteria.filter(hasKey).map(({ expected }) => expected) ?? [];
  const texts = [task?.input, ...keys, lastReason];
  const text = [id, reason, last?.signer, last?.decidedBy, ...texts].join("\n").toLowerCase();
  return words.every((word) => text.includes(word));
}

/** Cases that nobody has signed for come last, either way. */
function byTime(items: QueuedDispute[], order: "newest" | "oldest"): QueuedDispute[] {
  const rank = ({ last }: QueuedDispute): number =>
    last ? Date.parse(last.signedAt) * (order === "newest" ? -1 : 1) : Number.MAX_SAFE_INTEGER;
  return items.toSorted((left, right) => rank(left) - rank(right));
}
