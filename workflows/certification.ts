import {
  condition,
  continueAsNew,
  isCancellation,
  setHandler,
  workflowInfo,
} from "@temporalio/workflow";
import type { DatasetVersion, Reply } from "../schemas/pipeline.ts";
import type { Stage } from "../schemas/standing.ts";
import { activities } from "./activities.ts";
import { environmentChildren } from "./children.ts";
import { failureOf } from "./failures.ts";
import { openInbox, type Turn } from "./inbox.ts";
import { overview } from "./messages.ts";

/**
 *     plan ─①─ draft ─ run ─ judge ─ grade ─ audit ─ council ─②─ all environments ─③─ pinned
 *              └─────── a child for each environment ───────┘
 *
 * The numbers are checkpoints, which only a signature passes. The stage is derived from the records
 * at every turn, so this workflow can be lost and started again at any time.
 */
export async function certification(target: DatasetVersion): Promise<void> {
  const { dataset } = target;
  const inbox = openInbox(dataset);
  const children = environmentChildren(dataset);
  let stage: Stage | null = null;
  setHandler(overview, () => ({ stage, workingOn: children.workingOn() }));

  // Drafting changes the work tree, so the rest of its turn goes on with a new snapshot.
  let drafted: Turn | undefined;
  let draftsSeen = 0;
  const hasNewDrafts = (): boolean => children.drafts() > draftsSeen;

  async function advance(asked: Turn): Promise<Partial<Reply>> {
    if (hasNewDrafts()) {
      draftsSeen = children.drafts();
      drafted = { ...asked, snapshot: await activities.takeSnapshot(dataset) };
    }
    const turn = drafted?.number === asked.number ? drafted : asked;
    const ref = { dataset, snapshot: turn.snapshot };
    const stock = await activities.takeStock(ref);
    stage = stock.stage;
    children.assign(stage === "plan" ? { ...stock, unfinished: [] } : stock, turn);
    return stage === "pinned" ? activities.push(ref) : {};
  }

  let outcome: Partial<Reply> = {};
  for (;;) {
    const busy = children.workingOn().length;
    await condition(() => inbox.hasNews() || hasNewDrafts() || children.workingOn().length < busy);
    const turn = inbox.take();
    outcome = { ...outcome, ...(await advance(turn).catch(asOutcome)) };
    if (children.workingOn().length > 0 || hasNewDrafts()) continue;

    const reply = { ...children.takeResults(), ...outcome };
    outcome = {};
    if (!(await inbox.reply(turn, reply))) continue;
    if (isPinned(stage) && !reply.failure) return;
    if (workflowInfo().continueAsNewSuggested) await continueAsNew<typeof certification>(target);
  }
}

function isPinned(stage: Stage | null): boolean {
  return stage === "pinned";
}

function asOutcome(error: unknown): Partial<Reply> {
  if (isCancellation(error)) throw error;
  return { failure: failureOf(error) };
}
