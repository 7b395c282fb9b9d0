import { appendFile, readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listDisputes } from "../../../core/audit/disputes.ts";
import { sha256 } from "../../../core/base/data.ts";
import {
  findingsAsTheyStood,
  hasAudit,
  newestAudit,
  writeAudit,
} from "../../../core/base/records.ts";
import { openDataset } from "../../../core/grading/datasets.ts";
import { packDatasetKit, withKit } from "../../../core/pipeline/kits/kit.ts";
import { resolveCases } from "../../../core/pipeline/resolving/resolve.ts";
import { Audit } from "../../../schemas/audit.ts";
import { exactCase } from "../../grading/graded-dataset.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { audit, auditedQuiz } from "./audited-quiz.ts";
import { review, type Sketch } from "./population.ts";

const FOLDER = "certifications/quiz/audits/main";
const TERMS = sha256("terms");
const chance = (...seed: unknown[]) => parseInt(sha256(seed.join()).slice(0, 8), 16) / 2 ** 32;
const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));

/** Every fifth key is wrong until it is corrected. An empty key gives a score that no votes explain. */
function sketch(id: number, key = id % 5 === 0 ? "wrong" : "right"): Sketch {
  const runs = ["a1", "a2", "b", "c", "d"].map((variant) => {
    const answer = chance(id, variant) < 0.8 ? "right" : `other ${id % 3}`;
    return { variant, grade: { outcome: answer === key ? "pass" : "fail", answer } as never };
  });
  const criterion =
    id % 50 === 7
      ? { check: "choice", choices: ["x", "y"], expected: "z" }
      : { check: "exact", expected: key };
  return { id: `q${id}`, type: [undefined, "hunt", 'a "type"'][id % 3], criterion, runs };
}

function auditOf(sketches: Sketch[]): Audit {
  const hash = sha256(JSON.stringify(sketches));
  const coverage = {
    cases: sketches.length,
    runs: 0,
    families: [],
    fewestFamilies: 0,
    variants: [],
  };
  return Audit.parse({
    ...{ format: 1, dataset: "quiz", environment: "main", terms: TERMS, coverage },
    ...{ environmentHash: hash, datasetHash: hash, runsDigest: hash },
    tasks: sketches.map(({ id }) => sha256(id).slice(0, 12)),
    ...review(sketches),
  });
}

/** The process keeps the last audit of each environment, so another one makes it read the files. */
async function forgetter() {
  const { workspace } = await temporaryWorkspace();
  return () => writeAudit(workspace, { ...auditOf([sketch(1)]), votes: undefined });
}

async function filesIn(root: string) {
  return (await readdir(join(root, FOLDER))).sort().map((name) => join(root, FOLDER, name));
}

test("random edits each add a small record, which reads back as the audit that was computed", async () => {
  const [{ workspace, root }, forget] = [await temporaryWorkspace(), await forgetter()];
  const sketches = Array.from({ length: 400 }, (_, id) => sketch(id));
  const written = [await writeAudit(workspace, auditOf(sketches))];
  const edited: string[] = [];
  for (let step = 0; step < 12; step++) {
    const at = 5 * Math.floor(chance(step) * 75);
    edited.push(sketches[at]!.id);
    const id = Number(sketches[at]!.id.slice(1));
    if (step % 4 === 3) sketches.splice(at, 1);
    else if (step % 4 === 2) sketches.splice(at, 1, sketch(1000 + step), sketch(2000 + step));
    else sketches[at] = sketch(id, id % 5 === 0 ? "right" : "wrong");
    written.push(await writeAudit(workspace, auditOf(sketches)));
  }

  const [first, ...later] = await Promise.all((await filesIn(root)).map((file) => stat(file)));
  expect(first!.size).toBeGreaterThan(100 * 1024);
  expect(Math.max(...later.map(({ size }) => size))).toBeLessThan(8 * 1024);
  const scores = new Map(written[0]!.findings.map((it) => [it.case, it.score]));
  const moved = written[1]!.findings.filter((it) => it.score !== scores.get(it.case));
  expect(moved.length).toBeGreaterThan(100);

  await forget();
  for (const one of written)
    expect(asJson(await newestAudit(workspace, "quiz", "main", one))).toEqual(asJson(one));

  const stood = edited.flatMap((id, step) => {
    const { findings, environmentHash } = written[step]!;
    return findings.filter((it) => it.case === id).map((finding) => ({ finding, environmentHash }));
  });
  const wanted = stood.map(({ finding, environmentHash }) => ({
    environmentHash,
    cases: [{ caseId: finding.case, caseHash: finding.caseHash }],
  }));
  expect(stood.length).toBeGreaterThan(6);
  expect(await findingsAsTheyStood(workspace, "quiz", "main", TERMS, wanted)).toEqual(
    stood.map(({ finding }) => finding),
  );
});

test("scores that the votes do not give are recorded whole, as they are", async () => {
  const [{ workspace }, forget] = [await temporaryWorkspace(), await forgetter()];
  const computed = auditOf([0, 1, 2, 5].map((id) => sketch(id)));
  await writeAudit(workspace, computed);
  const findings = computed.findings.map((it) => ({ ...it, score: 0.123 }));
  await writeAudit(workspace, { ...computed, findings });
  await forget();
  expect((await newestAudit(workspace, "quiz", "main"))?.findings).toEqual(findings);
});

test.each([
  ["missing", 0, (file: string) => rm(file)],
  ["altered", 1, (file: string) => appendFile(file, " ")],
])("a link that is %s is refused by name, even if it was read before", async (word, at, harm) => {
  const { workspace, root } = await temporaryWorkspace();
  const ids: string[] = [];
  for (const size of [3, 4, 5]) {
    const sketches = Array.from({ length: size }, (_, id) => sketch(id));
    ids.push((await writeAudit(workspace, auditOf(sketches))).id);
  }
  expect(await hasAudit(workspace, "quiz", "main", ids[2]!)).toBe(true);
  await harm((await filesIn(root))[at]!);
  await expect(newestAudit(workspace, "quiz", "main")).rejects.toMatchObject({
    code: "changed",
    message: expect.stringMatching(`(?=.*${word}).*${ids[at]!.slice(0, 12)}`),
  });
  expect(await hasAudit(workspace, "quiz", "main", ids[2]!)).toBe(false);

  // What the hint says to do is enough.
  const { problems } = await newestAudit(workspace, "quiz", "main").catch((error) => error);
  for (const { path } of problems) await rm(join(root, path));
  const written = await writeAudit(workspace, auditOf([sketch(0)]));
  expect((await newestAudit(workspace, "quiz", "main"))?.id).toBe(written.id);
});

test("two clones' corrections merge, stay small, and travel in a kit", async () => {
  const ids = Array.from({ length: 60 }, (_, id) => String(id));
  const replies = (id: string) => ({ a: "yes", b: "yes", c: Number(id) % 3 ? "yes" : "maybe" });
  const place = await auditedQuiz(
    ids.map((id) => exactCase(id, Number(id) % 10 ? "yes" : "no")),
    Object.fromEntries(ids.map((id) => [id, replies(id)])),
  );
  const { workspace, root, signer } = place;
  const clone = await place.clone();
  const correct = (where: typeof clone, id: string) =>
    resolveCases(
      where,
      "quiz",
      [
        {
          case: id,
          action: "correct",
          value: "yes",
          reason: "Checked.",
          sources: ["https://example.com"],
        },
      ],
      { signer },
    );
  await correct(workspace, "10");
  await correct(clone, "50");
  for (const folder of [clone.root, root]) {
    await place.git("-C", folder, "add", "--all");
    await place.git("-C", folder, "commit", "--message", "Correct a key");
  }
  await place.git(
    "-c",
    "merge.groundseal.driver=git merge-file %A %O %B",
    "pull",
    "--no-rebase",
    "--no-edit",
    clone.root,
  );
  const merged = await audit(workspace);

  const [, ...later] = await Promise.all((await filesIn(root)).map((it) => readFile(it, "utf8")));
  expect(later.map((text) => JSON.parse(text).format)).toEqual([2, 2, 2]);
  expect(Math.max(...later.map(({ length }) => length))).toBeLessThan(4096);

  const forget = await forgetter();
  const here = await listDisputes(workspace, "quiz", { all: true });
  const resolved = here.disputes.filter(({ state }) => state === "resolved");
  expect(resolved.map((it) => it.case).sort()).toEqual(["10", "50"]);
  expect(here.counts.open).toBe(4);
  await place.git("add", "--all");
  await place.git("commit", "--message", "Audit the merge");
  await place.git("-C", clone.root, "pull", "--ff-only");
  await forget();
  expect(asJson((await listDisputes(clone, "quiz", { all: true })).disputes)).toEqual(
    asJson(here.disputes),
  );

  const kit = await packDatasetKit(workspace, await openDataset(workspace, "quiz"), {
    auditsOf: "main",
  });
  await forget();
  const inKit = await withKit(workspace, kit, (lent) => newestAudit(lent, "quiz", "main"));
  expect(asJson(inKit)).toEqual(asJson(merged));
});
