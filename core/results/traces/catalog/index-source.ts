import { GroundsealError } from "../../../base/errors.ts";
import type { Store } from "../../../base/store/store.ts";
import { sha256 } from "../../../base/system/hash.ts";
import { bookmarkOf } from "../formats/bookmark.ts";
import { FORMATS, requireFormat } from "../formats/index.ts";
import { storedLog } from "../storage/sources.ts";
import type { Catalog } from "./catalog-file.ts";
import { inserter, traceWriter } from "./trace-writer.ts";

/** Adds each trace of a stored log. Returns a note if some of it could not be read. */
export async function indexSource(
  catalog: Catalog,
  store: Store,
  { id: source, file }: { id: string; file: string },
): Promise<string | undefined> {
  const addTrace = traceWriter(catalog);
  const addBookmark = inserter(catalog, "bookmarks");
  let note: string | undefined;
  try {
    const log = await storedLog(store, source);
    const format = await requireFormat(log);
    for await (const trace of FORMATS[format].traces(log, (warning) => (note ??= warning))) {
      addTrace(trace, { id: sha256(`${source} ${trace.place}`), source, file, isRecorded: true });
      const bookmark = bookmarkOf(format, trace);
      if (bookmark) addBookmark({ source, place: trace.place, bookmark: JSON.stringify(bookmark) });
    }
  } catch (error) {
    // One unreadable log must not stop every query.
    if (!(error instanceof GroundsealError) || error.code === "store-damaged") throw error;
    return error.message;
  }
  return note;
}
