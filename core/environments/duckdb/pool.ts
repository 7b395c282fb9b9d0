import { availableParallelism } from "node:os";
import { GroundsealError } from "../../base/errors.ts";
import { Child } from "./child.ts";

const MAX_CHILDREN = 4;
/** Most queries are done before another process could start, so one is added only after this. */
const PATIENCE_MILLISECONDS = 100;
/** More children than cores are no faster. They only get others past queries that take this long. */
const STALL_MILLISECONDS = 1000;

export interface Pool {
  /** Lends a child, if possible one that is in `session` already. */
  use<Result>(work: (child: Child) => Promise<Result>, session?: string): Promise<Result>;
  /** Lends a child that has done nothing yet. */
  useNew<Result>(work: (child: Child) => Promise<Result>): Promise<Result>;
  isClosed(): boolean;
  close(): Promise<void>;
}

export function closedError(): GroundsealError {
  return new GroundsealError("interrupted", "The evidence was closed.", "Try again.");
}

export function openPool(): Pool {
  const busy = new Set<Child>();
  let idle: Child[] = [];
  const waiting: ((child: Child | undefined) => void)[] = [];
  let growing: NodeJS.Timeout | undefined;
  let handedOverAt = 0;
  let isClosed = false;

  function handOver(child: Child): void {
    handedOverAt = performance.now();
    busy.add(child);
    idle = idle.filter((other) => other !== child);
    waiting.shift()?.(child);
  }

  function serve(session?: string): void {
    if (waiting.length === 0) return;
    idle = idle.filter((child) => child.isAlive);
    const ready = idle.find((child) => child.session === session) ?? idle.at(-1);
    if (ready || busy.size === 0) handOver(ready ?? new Child());
    if (waiting.length === 0 || busy.size >= MAX_CHILDREN) return;
    growing ??= setTimeout(() => {
      growing = undefined;
      const isStalled = performance.now() - handedOverAt > STALL_MILLISECONDS;
      const wouldHelp = isStalled || busy.size < availableParallelism();
      if (waiting.length > 0 && busy.size < MAX_CHILDREN && wouldHelp) handOver(new Child());
      serve();
    }, PATIENCE_MILLISECONDS);
  }

  async function use<Result>(
    work: (child: Child) => Promise<Result>,
    session?: string,
  ): Promise<Result> {
    if (isClosed) throw closedError();
    const child = await new Promise<Child | undefined>((resolve) => {
      waiting.push(resolve);
      serve(session);
    });
    if (!child) throw closedError();
    return lendTo(work, child);
  }

  async function lendTo<Result>(
    work: (child: Child) => Promise<Result>,
    child: Child,
  ): Promise<Result> {
    try {
      return await work(child);
    } finally {
      busy.delete(child);
      idle.push(child);
      serve();
    }
  }

  return {
    use,
    useNew: (work) =>
      use(async (used) => {
        await used.kill();
        if (isClosed) throw closedError();
        const child = new Child();
        busy.add(child).delete(used);
        return lendTo(work, child);
      }),
    isClosed: () => isClosed,
    async close() {
      isClosed = true;
      clearTimeout(growing);
      for (const turnAway of waiting.splice(0)) turnAway(undefined);
      await Promise.all([...busy, ...idle].map((child) => child.kill()));
    },
  };
}
