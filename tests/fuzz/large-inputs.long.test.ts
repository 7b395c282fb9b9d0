// Reading any of these in quadratic time would take minutes or hours, and be caught as a hang.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { z } from "zod";
import { stageFile } from "../../core/environments/duckdb/stage.ts";
import { safeName } from "../../core/dataset/importing/safe-names.ts";
import { readRows } from "../../core/base/rows/read-rows.ts";
import { parseYamlFile } from "../../core/base/workspace/yaml-file.ts";
import { collect, CRASH, unlessRefused } from "./seeded.ts";
import { TEXT_READERS } from "./text-readers.ts";

const PIECES = [" ", "\n", "1", "-", "[", "(", '"', "\\\\", "```\n", "<a>"];
const folder = mkdtempSync(join(tmpdir(), "groundseal-fuzz-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** The sample with a long run of each piece in its middle. */
const swollen = (sample: string, length: number) =>
  PIECES.map((piece) => {
    const middle = sample.length / 2;
    return sample.slice(0, middle) + piece.repeat(length / piece.length) + sample.slice(middle);
  });

test.each(Object.entries(TEXT_READERS))(
  "a huge text gets a result from %s",
  (_, { read, samples }) => {
    for (const text of swollen(samples[0]!, 400_000)) {
      expect(CRASH.exec(JSON.stringify([read(text)]))?.[0]).toBeUndefined();
    }
  },
);

test.each([
  ["a.csv", "id,input\n1,abc\n"],
  ["a.txt", "- a"],
  ["a.json", '[{"id":"1","input":2}]'],
  ["a.jsonl", '{"id":1}\n{"id":2}\n{"id":3}\n'],
  ["a.yaml", "- id: 1234\n- id: 2"],
])("a huge line in %s gives rows or a problem", async (name, sample) => {
  const file = join(folder, name);
  for (const text of swollen(sample, 400_000)) {
    writeFileSync(file, text);
    const entries = await unlessRefused(name, () => collect(readRows(file, { columns: ["id"] })));
    expect(entries?.filter((it) => it.kind === "problem" && CRASH.test(it.message)) ?? []).toEqual(
      [],
    );
  }
});

test("100,000 YAML keys, each with an alias, are read", () => {
  const keys = Array.from({ length: 100_000 }, (_, at) => `k${at}: *a\n`).join("");
  const parsed = parseYamlFile("a.yaml", Buffer.from(`a: &a [x]\n${keys}`), z.any());
  expect(parsed.ok && parsed.value.k99999).toEqual(["x"]);
});

test("a million hyphens make a short name", () => {
  expect(safeName("-".repeat(1e6))).toMatch(/^named-\w{6}$/);
});

test("evidence that unpacks out of all measure is refused", async () => {
  const packed = Array(300).fill(gzipSync(Buffer.alloc(2 ** 20)));
  const snapshot: any = { dataset: "d", stream: () => Readable.from(packed) };
  await expect(stageFile(snapshot, "e/a.csv.gz", join(folder, "staged"))).rejects.toThrow(
    /a\.csv\.gz: unpacks to more than 500 times/,
  );
});
