import { allHandlersFinished, condition, setHandler } from "@temporalio/workflow";
import type { Reply, Request, Signature } from "../schemas/pipeline.ts";
import type { Hash } from "../schemas/primitives.ts";
import { activities } from "./activities.ts";
import { wrapFailure } from "./failures.ts";
import { advance, CHECKPOINTS } from "./messages.ts";

/** The newest request. It stands for all before it, since the work follows from the files. */
export interface Turn {
  number: number;
  snapshot: Hash;
}

export interface Inbox {
  hasNews(): boolean;
  take(): Turn;
  /** Replies to every request up to this turn. True if no other has come since. */
  reply(turn: Turn, reply: Reply): Promise<boolean>;
}

/** Receives the Updates. A signature becomes news only once it has been checked and recorded. */
export function openInbox(dataset: string): Inbox {
  let newest: Turn = { number: 0, snapshot: "" };
  let taken = 0;
  let last = { number: 0, reply: { gradings: [] } as Reply };
  let line: Promise<unknown> = Promise.resolve();

  // In order of arrival: a signature that a crash held up must not bring back older files.
  async function enqueue(request: Request, record?: () => Promise<void>): Promise<Reply> {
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

  setHandler(advance, (request) => enqueue(request), {
    validator: (request) => requireHashes(request, ["snapshot"]),
  });
  for (const kind of ["plan", "certificate", "pin", "rejection"] as const) {
    const record = (signature: Signature): Promise<Reply> =>
      enqueue(signature, () => activities.recordStatement(dataset, kind, signature));
    setHandler(CHECKPOINTS[kind], record, {
      validator: (signature) => requireHashes(signature, ["snapshot", "statement"]),
    });
  }

  const hasNews = (): boolean => newest.number > taken;
  return {
    hasNews,
    take() {
      taken = newest.number;
      return newest;
    },
    async reply({ number }, reply) {
      last = { number, reply };
      await condition(() => allHandlersFinished() || hasNews());
      return !hasNews();
    },
  };
}

/** An Update that a validator refuses leaves no trace in the history. */
function requireHashes(message: unknown, fields: string[]): void {
  for (const field of fields) {
    const value: unknown = (Object(message) as Record<string, unknown>)[field];
    if (typeof value === "string" && /^[0-9a-f]{64}$/.test(value)) continue;
    throw wrapFailure({
      code: "usage",
      message: `The Update's ${field} must be the SHA-256 hash of something in the store.`,
      hint: "Send it with the groundseal command or library.",
    });
  }
}
