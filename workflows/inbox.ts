import { allHandlersFinished, condition } from "@temporalio/workflow";
import type { Reply, Request, Signature } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { activities } from "./activities.ts";
import type { CHECKPOINTS } from "./messages.ts";

/** A request stands for all before it, since the work follows from the files. */
export interface NumberedRequest {
  number: number;
  snapshot: Hash;
}

/** The Updates that wait for a reply. */
export interface Inbox {
  receive(request: Request): Promise<Reply>;
  /** A signature becomes news only once it has been checked and recorded. */
  receiveSigned(kind: keyof typeof CHECKPOINTS, signature: Signature): Promise<Reply>;
  hasNews(): boolean;
  /** The newest request. */
  take(): NumberedRequest;
  /** Replies to every request up to the last one taken. Ends when all have left, or there is news. */
  reply(reply: Reply): Promise<void>;
}

export function openInbox(dataset: string): Inbox {
  let newest: NumberedRequest = { number: 0, snapshot: "" };
  let taken = 0;
  let last = { number: 0, reply: { gradings: [] } as Reply };
  let line: Promise<unknown> = Promise.resolve();

  // In order of arrival: a signature that a crash held up must not bring back older files.
  async function receive(request: Request, record?: () => Promise<void>): Promise<Reply> {
    const { snapshot, waits } = request;
    const admitted = line
      .then(record)
      .then(() => (newest = { number: newest.number + 1, snapshot }));
    line = admitted.catch(() => undefined);
    const { number } = await admitted;
    if (!waits) return { gradings: [] };
    await condition(() => last.number >= number);
    return last.reply;
  }

  const hasNews = (): boolean => newest.number > taken;
  return {
    receive,
    receiveSigned: (kind, signature) =>
      receive(signature, () => activities.recordStatement(dataset, kind, signature)),
    hasNews,
    take() {
      taken = newest.number;
      return newest;
    },
    reply(reply) {
      last = { number: taken, reply };
      return condition(() => allHandlersFinished() || hasNews());
    },
  };
}
