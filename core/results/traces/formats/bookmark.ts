import type { Trace } from "../../../../schemas/trace.ts";
import type { ByteRange, Log, TraceFormat } from "./format.ts";
import { FORMATS, type FormatName } from "./index.ts";

/** All that it takes to read one trace again without the rest of its log. */
export interface Bookmark {
  format: FormatName;
  bytes: ByteRange;
  /** What only the rest of the log tells of the trace. */
  context: Partial<Trace>;
}

/** There is none for a trace that is spread over its log, or whose log is in gzip or UTF-16. */
export function bookmarkOf(format: FormatName, trace: Trace): Bookmark | undefined {
  const { alone }: TraceFormat = FORMATS[format];
  if (!alone || !trace.bytes) return undefined;
  const context = Object.fromEntries(alone.lacks.map((field) => [field, trace[field]]));
  return { format, bytes: trace.bytes, context };
}

export async function traceAt(
  log: Log,
  place: string,
  { format, bytes, context }: Bookmark,
): Promise<Trace | undefined> {
  const { alone }: TraceFormat = FORMATS[format];
  const trace = await alone?.read(partOf(log, bytes), place);
  return trace && { ...trace, ...context, bytes };
}

function partOf(log: Log, { start, end }: ByteRange): Log {
  const size = end - start;
  return {
    name: log.name,
    size,
    read: (from = 0, to = size) => log.read(start + from, start + Math.min(to, size)),
  };
}
