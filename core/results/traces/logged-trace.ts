import type { RunAccount } from "../../../schemas/run.ts";
import type { Trace } from "../../../schemas/trace.ts";
import type { RunSummary, Store } from "../../base/store.ts";
import { groupBy } from "../../base/values.ts";
import { bookmarkOf, traceAt, type Bookmark } from "./formats/bookmark.ts";
import { FORMATS, readTraces, requireFormat } from "./formats/index.ts";
import { storedLog } from "./storage/sources.ts";

type Origin = NonNullable<RunAccount["origin"]>;

/** Gives nothing if the store lacks the log, as when runs came from another clone's export. */
export type LogReader = (origin: Origin) => Promise<Trace | undefined>;

/**
 * Reads imported runs from their logs, since a run's own account has only its calls. It keeps a
 * bookmark for each trace that it passes, so most logs are read through only once.
 */
export function logReader(store: Store): LogReader {
  const bookmarks = new Map<string, Bookmark | undefined>();
  return async ({ source, place }) => {
    if (!(await store.source(source))) return undefined;
    const log = await storedLog(store, source);
    const bookmark = bookmarks.get(source + place);
    let found = bookmark && (await traceAt(log, place, bookmark));
    if (found) return found;
    const format = await requireFormat(log);
    for await (const trace of FORMATS[format].traces(log, () => undefined)) {
      bookmarks.set(source + trace.place, bookmarkOf(format, trace));
      if (trace.place === place) found = trace;
    }
    return found;
  };
}

/** Each run with its trace, if the store has its log. Those come last, so that a log is read once. */
export async function* withLoggedTraces(
  store: Store,
  runs: readonly RunSummary[],
): AsyncGenerator<{ run: RunSummary; account: RunAccount | undefined; logged?: Trace }> {
  const accountOf = async ({ serial }: RunSummary): Promise<RunAccount | undefined> =>
    (await store.transcripts([serial])).get(serial);
  const stored = new Set((await store.sources()).map(({ id }) => id));
  const imported: (Origin & { run: RunSummary })[] = [];
  for (const run of runs) {
    const account = await accountOf(run);
    if (account?.origin && stored.has(account.origin.source))
      imported.push({ ...account.origin, run });
    else yield { run, account };
  }
  for (const [source, own] of groupBy(imported, (one) => one.source)) {
    const waiting = groupBy(own, ({ place }) => place);
    for await (const logged of readTraces(await storedLog(store, source), () => undefined)) {
      for (const { run } of waiting.get(logged.place) ?? [])
        yield { run, account: await accountOf(run), logged };
      waiting.delete(logged.place);
    }
    for (const { run } of [...waiting.values()].flat())
      yield { run, account: await accountOf(run) };
  }
}
