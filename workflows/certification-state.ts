import { isCancellation } from "@temporalio/workflow";
import type { Reply, SnapshotRef } from "../schemas/pipeline.ts";
import type { Stage } from "../schemas/standing.ts";
import { activities } from "./activities.ts";
import { environmentChildren, type Children } from "./children.ts";
import { failureOf } from "./failures.ts";
import { openInbox, type Inbox, type NumberedRequest } from "./inbox.ts";

/** All that a certification remembers. Losing it loses no approval and no finished work. */
export class CertificationState {
  readonly inbox: Inbox;
  readonly children: Children;
  /** Null until the records have been read. */
  stage: Stage | null = null;
  readonly #dataset: string;
  #request: NumberedRequest | undefined;
  /** What the next reply says, beside the children's results. */
  #outcome: Partial<Reply> = {};

  constructor(dataset: string) {
    this.#dataset = dataset;
    this.inbox = openInbox(dataset);
    this.children = environmentChildren(dataset);
  }

  /** The newest request. Drafting changes the work tree, so after it there is a new snapshot. */
  async takeNews(): Promise<{ request: NumberedRequest; ref: SnapshotRef }> {
    const dataset = this.#dataset;
    const newest = this.inbox.take();
    if (this.#request?.number !== newest.number) this.#request = newest;
    if (this.children.takeDrafted())
      this.#request = { ...newest, snapshot: await activities.takeSnapshot(dataset) };
    return { request: this.#request, ref: { dataset, snapshot: this.#request.snapshot } };
  }

  note(outcome: Partial<Reply>): void {
    this.#outcome = { ...this.#outcome, ...outcome };
  }

  noteFailure(error: unknown): void {
    if (isCancellation(error)) throw error;
    this.note({ failure: failureOf(error) });
  }

  /** What happened since the last reply. */
  takeReply(): Reply {
    const reply = { ...this.children.takeResults(), ...this.#outcome };
    this.#outcome = {};
    return reply;
  }
}
