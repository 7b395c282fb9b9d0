import type { RunAccount } from "../../../schemas/run.ts";
import type { Trace } from "../../../schemas/trace.ts";
import type { Store } from "../../base/store.ts";
import { bookmarkOf, traceAt, type Bookmark } from "./formats/bookmark.ts";
import { FORMATS, requireFormat } from "./formats/index.ts";
import { storedLog } from "./storage/sources.ts";

export type Origin = NonNullable<RunAccount["origin"]>;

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
