import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readTraces } from "../../core/results/traces/formats/index.ts";
import { Trace } from "../../schemas/trace.ts";
import { lines } from "../results/traces/read-log.ts";
import { member } from "../results/traces/zip-member.ts";
import { LOGS } from "./log-samples.ts";
import { mutatedBytes, mutatedJson, mutatedText } from "./mutations.ts";
import { collect, seeded, unlessRefused } from "./seeded.ts";

const NAME = "some.log";

function read(content: string | Buffer, piece = Infinity) {
  const bytes = Buffer.from(content);
  async function* pieces(start = 0, end = bytes.length) {
    for (let at = start; at < end; at += piece) yield bytes.subarray(at, Math.min(end, at + piece));
  }
  return unlessRefused(NAME, async () => {
    const traces = readTraces({ name: NAME, size: bytes.length, read: pieces }, () => undefined);
    return (await collect(traces)).map((trace) => Trace.parse(trace));
  });
}

describe.each(Object.entries(LOGS))("a log of %s", (_, records) => {
  test("gives valid traces or a refusal, whatever values it holds", async () => {
    expect((await read(lines(...records)))?.length).toBeGreaterThan(0);
    const property = fc.asyncProperty(mutatedJson(records), async (changed) => {
      await read(lines(...changed));
    });
    await fc.assert(property, seeded(60));
  });

  test("reads the same in pieces of any size, however it is damaged", async () => {
    const damaged = mutatedText([lines(...records)]);
    const property = fc.asyncProperty(
      damaged,
      fc.integer({ min: 20, max: 99 }),
      async (text, piece) => {
        expect(await read(text, piece)).toEqual(await read(text));
      },
    );
    await fc.assert(property, seeded(10));
  });
});

const [{ samples, ...header }] = LOGS.Inspect as any;

test.each([
  ["zstd", readFileSync(new URL("../fixtures/traces/inspect/sums.eval", import.meta.url))],
  [
    "deflate",
    Buffer.concat([
      member("header.json", header),
      member("samples/1.json", samples[0], { isStreamed: true }),
    ]),
  ],
])("a damaged archive of %s members gives no answer that it did not hold", async (_, archive) => {
  const outputs = (await read(archive))!.map(({ output }) => output);
  expect(outputs).not.toEqual([]);
  const property = fc.asyncProperty(mutatedBytes(archive), async (bytes) => {
    for (const { output } of (await read(bytes)) ?? []) expect(outputs).toContain(output);
  });
  await fc.assert(property, seeded(20));
});

test("a damaged gzip file gives valid traces or a refusal", async () => {
  const packed = gzipSync(lines(...LOGS.messages!));
  expect(await read(packed)).toHaveLength(2);
  await fc.assert(
    fc.asyncProperty(mutatedBytes(packed), async (bytes) => void (await read(bytes))),
    seeded(60),
  );
});
