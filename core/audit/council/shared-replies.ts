import type { PlacedCase } from "../../dataset/loading/dataset.ts";
import type { Store } from "../../base/store/store.ts";
import { groupBy } from "../../base/system/collections.ts";
import { compareBytewise, truncate } from "../../base/system/text.ts";
import type { SharedReply } from "./prompts.ts";

const MOST_REPLIES = 8;
const REPLY_CHARACTERS = 2000;

/** The commonest replies to a case, in an order that says nothing of who gave them. */
export async function sharedReplies(
  store: Store,
  dataset: string,
  placed: PlacedCase,
): Promise<SharedReply[]> {
  const runs = (await store.runsOf(dataset, [placed])).filter(({ counted }) => counted);
  const outputs = await store.outputs(runs.map(({ serial }) => serial));
  return [...groupBy([...outputs.values()], (output) => truncate(output, REPLY_CHARACTERS))]
    .map(([reply, alike]) => ({ runs: alike.length, reply }))
    .sort((left, right) => right.runs - left.runs || compareBytewise(left.reply, right.reply))
    .slice(0, MOST_REPLIES);
}
