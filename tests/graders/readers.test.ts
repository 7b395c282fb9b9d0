// The Python package is held to the same vectors, in python/tests/test_readers.py.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../core/base/system/package-files.ts";
import { hashDataset } from "../../core/dataset/integrity/manifest.ts";
import { scanFolder } from "../../core/dataset/integrity/scan.ts";
import { snapshotOfScan } from "../../core/dataset/integrity/snapshot.ts";
import { requireValid } from "../../core/dataset/loading/dataset.ts";
import { readDataset } from "../../core/dataset/loading/read-dataset.ts";
import { caseLines } from "../../core/results/exporting/cases/export-cases.ts";
import { Case, Task } from "../../schemas/case.ts";
import { KeyedCriterion, RunCriterion } from "../../schemas/criterion.ts";

const vectors = JSON.parse(
  readFileSync(packageFile("tests/fixtures/readers/vectors.json"), "utf8"),
);
const named = (list: any[]) => list.map((vector) => [vector.name, vector]);
const LISTS = { actions: [], accept: [], defectClasses: [] };

function scanOf(files: Record<string, any>) {
  const folder = mkdtempSync(join(tmpdir(), "groundseal-vector-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    const file = join(folder, path);
    mkdirSync(content.folder ? file : dirname(file), { recursive: true });
    if (typeof content === "string") writeFileSync(file, content);
    else if (content.hex) writeFileSync(file, content.hex, "hex");
    else if (content.link) symlinkSync(content.link, file);
  }
  return scanFolder(folder);
}

async function linesOf(files: object): Promise<any[]> {
  const scan = await scanOf({ "plan.yaml": vectors.plan, ...files });
  const dataset = await readDataset(snapshotOfScan("d", scan));
  requireValid(dataset.environments);
  return JSON.parse(JSON.stringify(caseLines(dataset, 1, true)));
}

test.each(named(vectors.trees))("hashing: %s", async (_name, { files, hash, problems = [] }) => {
  const scan = await scanOf(files);
  expect(scan.problems.map(({ code }) => code)).toEqual(problems);
  if (hash) expect(hashDataset(scan.files).hash).toBe(hash);
});

test.each(named(vectors.datasets))("reading: %s", async (_name, { files, cases, refused }) => {
  if (refused) return expect(linesOf(files)).rejects.toHaveProperty("hint");
  const shown = (await linesOf(files)).map((line, at) =>
    Object.fromEntries(
      Object.keys(cases[at] ?? {}).map((key) => [key, { ...LISTS, ...line }[key] ?? null]),
    ),
  );
  expect(shown).toEqual(cases);
});

test("the vectors name every check and key, so that Python is taught a new one", () => {
  const checks = ({ options }: any) => options.map(({ shape }: any) => shape.check.value).sort();
  expect(vectors).toMatchObject({
    keyedChecks: checks(KeyedCriterion),
    otherChecks: checks(RunCriterion),
    caseKeys: Object.keys(Case.shape).sort(),
    taskKeys: Object.keys(Task.shape).sort(),
  });
});
