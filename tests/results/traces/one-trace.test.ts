import { hash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { findTrace } from "../../../core/results/traces/catalog/find-trace.ts";
import { rebuildCatalog } from "../../../core/results/traces/catalog/query.ts";
import { writeTraceDatabase } from "../../../core/results/traces/catalog/trace-database.ts";
import { fileLog } from "../../../core/results/traces/find-logs.ts";
import { ingestLog } from "../../../core/results/traces/storage/sources.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { evalFile, result } from "./promptfoo-results.ts";
import { lines, readLog } from "./read-log.ts";
import { member } from "./zip-member.ts";

/** 22 KB each, which no compression shrinks by much: less than the smallest chunk. */
const REPLIES = Array.from({ length: 40 }, (_, run) =>
  Array.from({ length: 250 }, (_, part) => hash("sha512", `${run} ${part}`, "base64")).join("é"),
);
const chats = REPLIES.map((content, id) => ({ id, messages: [{ role: "assistant", content }] }));
const samples = REPLIES.map((completion, id) => ({ id, input: "Why?", output: { completion } }));
const spec = { run_id: "r", model: "gpt", scorers: [{ name: "match", options: { at: "end" } }] };
// The task, the variant and the round of each follow only from the others.
const results = REPLIES.map((output, at) =>
  result({
    column: at % 2,
    prompt: "Say why",
    vars: { id: "a", word: "why" },
    response: { output },
  }),
);
const archive = (isStreamed: boolean) =>
  Buffer.concat([
    ...samples.map((sample) => member(`samples/${sample.id}.json`, sample, { isStreamed })),
    member("header.json", { eval: spec }, { isStreamed }),
  ]);

/** Finds the last trace of a log and writes its database, and counts the chunks that this fetched. */
async function readLast(content: string | Buffer, name: string) {
  const { workspace, folder } = await temporaryWorkspace();
  await writeFile(join(folder, "log"), content);
  const [log, store] = [await fileLog(join(folder, "log")), await workspace.store()];
  await ingestLog(store, log, "any");
  const fetching = vi.spyOn(store, "chunks");
  const fetched = () => new Set(fetching.mock.calls.flat(2)).size;
  await rebuildCatalog(workspace, () => undefined);
  const all = fetched();
  fetching.mockClear();

  const found = await findTrace(workspace, name);
  await writeTraceDatabase(workspace, found, join(folder, "run.db"));
  expect(found.trace.output).toBe(REPLIES.at(-1));
  expect(found.trace).toEqual((await readLog(log)).traces.at(-1));
  return { fetched: fetched(), all };
}

test.each([
  ["message lists, one to a line", lines(...chats), "39/1"],
  ["message lists in one list, after a BOM", `\ufeff${JSON.stringify(chats, null, 2)}`, "39/1"],
  ["promptfoo's JSON", evalFile(results), "openai:gpt-4o-prompt-2/a/20"],
  ["promptfoo's JSON Lines", lines(...results), "openai:gpt-4o-prompt-2/a/20"],
  ["Inspect's JSON", JSON.stringify({ eval: spec, samples }), "gpt/39/1"],
  ["Inspect's archive", archive(false), "gpt/39/1"],
  ["Inspect's streamed archive", archive(true), "gpt/39/1"],
])("one trace is read from its own chunks alone: %s", async (_, content, name) => {
  const { fetched, all } = await readLast(content, name);
  expect(all).toBeGreaterThan(8);
  expect(fetched).toBeOneOf([1, 2]);
});

test.each([
  ["gzip", gzipSync(lines(...chats))],
  ["UTF-16", Buffer.from(`\ufeff${lines(...chats)}`, "utf16le")],
])("a log in %s is read from its start", async (_, content) => {
  const { fetched, all } = await readLast(content, "39/1");
  expect(fetched).toBe(all);
});
