import { z } from "zod";
import type { QueryResult } from "../../../schemas/query.ts";
import { messagesIn, type Message } from "./messages.ts";
import { Refusal } from "./spl/refusal.ts";
import { MAX_REPLY_MIB, type Service } from "./service.ts";

const PAGE_ROWS = 5000;

const Page = z.object({
  fields: z
    .array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]))
    .default([]),
  results: z.array(z.record(z.string(), z.json())).default([]),
});

interface Wanted {
  /** The job's path. */
  job: string[];
  count: number;
  signal: AbortSignal;
}

interface Results extends Omit<QueryResult, "truncated"> {
  messages: Message[];
}

/** The first `count` results of a finished job. A server may give fewer in a page than were asked. */
export async function readResults(
  service: Service,
  { job, count, signal }: Wanted,
): Promise<Results> {
  const names = new Set<string>();
  const rows: QueryResult["rows"] = [];
  const messages: Message[] = [];
  while (rows.length < count) {
    const size = Math.min(count - rows.length, PAGE_ROWS);
    const { json, isTooLong } = await service.ask({
      method: "GET",
      path: [...job, "results"],
      parameters: { offset: String(rows.length), count: String(size) },
      signal,
    });
    if (isTooLong) {
      throw new Refusal(`The results are over ${MAX_REPLY_MIB} MiB. Ask for fewer rows or fields.`);
    }
    const page = Page.safeParse(json).data;
    if (!page?.results.length) throw service.fault(`gave only ${rows.length} of ${count} results.`);
    messages.push(...messagesIn(json));
    for (const name of [...page.fields, ...page.results.flatMap(Object.keys)]) names.add(name);
    rows.push(...page.results.slice(0, size));
  }
  const fields = [...names];
  return {
    // Splunk's fields have no types, and it leaves out those that a row lacks.
    columns: fields.map((name) => ({ name, type: "string" })),
    rows: rows.map((row) => ({
      ...Object.fromEntries(fields.map((name) => [name, null])),
      ...row,
    })),
    messages,
  };
}
