import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { mergeCases } from "../../../core/dataset/merging/merge-cases.ts";
import { mergeFile } from "../../../core/dataset/merging/merge-file.ts";

const CASES = "benchmarks/datasets/quiz/main/cases/all";
const json = (id: string, expected = "yes") =>
  `${JSON.stringify({ id, task: { input: "?" }, truth: { criteria: [{ check: "exact", expected }] } })}\n`;
const yaml = (id: string, expected = "yes", input = "Why") =>
  `- id: ${id}\n  task: { input: ${input} }\n  # Checked.\n  truth: { criteria: [{ check: exact, expected: ${expected} }] }\n`;

async function merge(path: string, versions: string[], encoding: BufferEncoding = "utf8") {
  const folder = await mkdtemp(join(tmpdir(), "groundseal-test-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const [base = "", ours = "", theirs = ""] = ["base", "ours", "theirs"].map((name) =>
    join(folder, name),
  );
  for (const [index, file] of [base, ours, theirs].entries())
    await writeFile(file, versions[index]!, encoding);
  const result = await mergeFile(path, { base, ours, theirs });
  return { ...result, text: await readFile(ours, encoding) };
}

test("any edits and drops of different cases merge into all of them", () => {
  const fate = fc.constantFrom("same", "ours edit", "ours drop", "theirs edit", "theirs drop");
  const format = fc.constantFrom(["jsonl", json] as const, ["yaml", yaml] as const);
  fc.assert(
    fc.property(fc.array(fate, { minLength: 1 }), format, (fates, [ending, write]) => {
      const after = (sides: string[]) =>
        ["same", ...fates]
          .map((what, index) => {
            if (!sides.some((side) => what.startsWith(side))) return write(`c${index}`);
            return what.endsWith("drop") ? "" : write(`c${index}`, "no");
          })
          .join("");
      const texts = { base: after([]), ours: after(["ours"]), theirs: after(["theirs"]) };
      expect(mergeCases(`${CASES}.${ending}`, texts)).toEqual({
        text: after(["ours", "theirs"]),
        conflicts: [],
      });
    }),
    { seed: 11, numRuns: 40 },
  );
});

test("cases that both sides append are all kept, in a file saved on Windows too", async () => {
  const saved = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const versions = [json("a"), json("a") + json("b"), json("a") + json("c")];
  const { text } = await merge(
    `${CASES}.jsonl`,
    versions.map((version) => saved(version.trimEnd())),
    "utf16le",
  );
  expect(text.split("\r\n").sort()).toEqual(
    saved(json("a") + json("b") + json("c"))
      .split("\r\n")
      .sort(),
  );
});

test("a drop beside an edit keeps the comments between cases", async () => {
  const list = (a: string, b: string) => `# All.\n${a}\n# Next.\n${b}\n${yaml("c")}`;
  const versions = [
    list(yaml("a"), yaml("b")),
    list(yaml("a", "no"), yaml("b")),
    list(yaml("a"), ""),
  ];
  expect(await merge(`${CASES}.yaml`, versions)).toMatchObject({
    merged: true,
    text: list(yaml("a", "no"), ""),
  });
});

test("a case that both sides changed is a conflict, even on lines that git would merge", async () => {
  const versions = [yaml("a"), yaml("a", "no"), yaml("a", "yes", "How")];
  expect(await merge(`${CASES}.yaml`, versions)).toMatchObject({
    merged: false,
    conflicts: ["a"],
    text: `<<<<<<< ours\n${versions[1]}=======\n${versions[2]}>>>>>>> theirs\n`,
  });
});

test("a file that holds no cases gets git's own merge and markers", async () => {
  const { merged, text } = await merge(`${CASES}.jsonl`, ["one\n", "two\n", "three\n"]);
  expect([merged, text]).toEqual([false, "<<<<<<< ours\ntwo\n=======\nthree\n>>>>>>> theirs\n"]);
});

test("a signer whom one side removed stays out when the other adds a neighbour", async () => {
  const versions = ["first\nleaver\n", "first\n", "first\nleaver\nnewcomer\n"];
  expect((await merge("signers", versions)).text).toBe("first\nnewcomer\n");
});

test("labels that both sides append are all kept, and two edits of one row conflict", async () => {
  const path = "datasets/hunt/main/hidden/labels.csv";
  const base = "id,label\n1,benign\n";
  expect((await merge(path, [base, `${base}2,benign\n`, `${base}3,malicious\n`])).text).toBe(
    `${base}2,benign\n3,malicious\n`,
  );
  const edits = ["malicious", "ambiguous"].map((label) => base.replace("benign", label));
  expect((await merge(path, [base, ...edits])).merged).toBe(false);
});
