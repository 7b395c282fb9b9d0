import type { Finding } from "../../../schemas/audit.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { PlacedCase } from "../../dataset/loading/dataset.ts";
import type { Model } from "../../running/models/model.ts";
import { modelIdentity } from "../../running/models/resolve.ts";
import { unique } from "../../base/system/collections.ts";
import { contentKey } from "../../base/system/hash.ts";

/** Raise it when the prompts or the checks change so much that stored opinions should not count. */
const PROTOCOL_VERSION = 1;

/** Names what is disputed. More runs that give the same answers raise no new question. */
export function questionKey({ caseHash, answers }: Finding, { taskHash }: PlacedCase): Hash {
  const given = answers.map((it) => JSON.stringify([it.criterion, it.answer, it.accepted]));
  return contentKey("opinion", { caseHash, taskHash, answers: unique(given).sort() });
}

export function opinionKey(question: Hash, seat: Model): Hash {
  return contentKey("opinion", { question, seat: modelIdentity(seat), protocol: PROTOCOL_VERSION });
}

/** A blind answer depends on the task alone, so it outlives an edit to the truth. */
export function blindKey({ taskHash }: PlacedCase, seat: Model): Hash {
  return contentKey("opinion", { taskHash, seat: modelIdentity(seat), protocol: PROTOCOL_VERSION });
}
