import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { showPreview } from "../../../cli/views/resolving.ts";
import { listDisputes } from "../../../core/audit/disputes/list-disputes.ts";
import { readRecords } from "../../../core/base/records/statements.ts";
import { previewResolutions } from "../../../core/pipeline/resolving/preview.ts";
import type { ResolutionRequest } from "../../../core/pipeline/resolving/request.ts";
import { resolveCases } from "../../../core/pipeline/resolving/resolve.ts";
import { addSigner } from "../../../core/pipeline/signers/signers-file.ts";
import { Resolved } from "../../../schemas/resolving.ts";
import { audit, auditedQuiz, CASES_FILE } from "../../audit/disputes/audited-quiz.ts";
import { exactCase } from "../../grading/graded-dataset.ts";
import { sharedQuiz } from "./disputed-quiz.ts";

const sources = ["https://example.com/advisory"];
const KEEP = { case: "1", action: "keep", reason: "Checked." } as const;
const CORRECT = { case: "1", action: "correct", value: "no", reason: "Wrong.", sources } as const;
const DROP = { case: "1", action: "drop", reason: "Ambiguous.", sources } as const;
const COUNT = { id: "count", check: "number", expected: "3" };

const answers = { a: "no", b: "no", c: "yes" };
const CASES = [exactCase("1", "yes"), exactCase("2", "yes")];
const disputed = sharedQuiz(CASES, { 1: answers, 2: answers });

test("a correction is signed, regraded and audited, and its dispute is closed", async () => {
  const place = await disputed();
  const resolved = Resolved.parse(await place.resolve([CORRECT]));
  expect(resolved.flips.map(({ variant, to }) => `${variant} ${to}`).sort()).toEqual([
    "a passed",
    "b passed",
    "c failed",
  ]);
  expect(resolved.environments).toMatchObject([{ name: "main", openDisputes: 1 }]);
  expect(await place.states()).toEqual({ 1: "resolved", 2: "open" });
  expect((await readRecords(place.workspace, "quiz")).statements.at(-1)).toMatchObject({
    signer: place.signer.name,
    resolutions: [{ was: "yes", value: "no", evidence: [{ url: sources[0] }] }],
  });
});

test.each([KEEP, CORRECT, DROP, { ...CORRECT, action: "also-accept" } as const])(
  "repeating $action changes nothing",
  async (request) => {
    const place = await disputed();
    await place.resolve([request]);
    const before = await place.everything();
    expect(await place.resolve([request])).toMatchObject({ statement: null, unchanged: ["1"] });
    expect(await place.everything()).toEqual(before);
    expect(await place.states()).toEqual({ 1: "resolved", 2: "open" });
  },
);

test("a statement whose file was never rewritten is completed without signing again", async () => {
  const place = await disputed();
  const original = await place.read(CASES_FILE);
  await place.resolve([CORRECT]);
  const finished = await place.everything();
  await place.write(CASES_FILE, original);
  expect(await place.states()).toMatchObject({ 1: "open" });

  expect(await place.resolve([CORRECT])).toMatchObject({ statement: null, files: [CASES_FILE] });
  expect(await place.everything()).toEqual(finished);
});

test.each<[string, ResolutionRequest[], RegExp]>([
  ["a change without evidence", [{ ...CORRECT, sources: [] }], /needs a source/],
  ["a source that does not exist", [{ ...DROP, sources: ["trust me"] }], /neither/],
  ["a blank reason", [{ ...KEEP, reason: " " }], /needs a reason/],
  ["an unknown case", [KEEP, { ...KEEP, case: "9" }], /no case "9"/],
  ["the key that it has", [{ ...CORRECT, value: "yes" }], /already accepts/],
  ["an unnamed criterion of several", [{ ...CORRECT, case: "2" }], /answer, count/],
  ["an unreadable key", [{ ...CORRECT, case: "2", criterion: "count" }], /not one decimal/],
  [
    "a class without a description",
    [{ ...KEEP, action: "add-class", value: "x" }],
    /needs a description/,
  ],
  [
    "an edit that no council proposed",
    [{ ...KEEP, action: "accept-edit" }],
    /No council has heard/,
  ],
  ["two decisions on one case", [CORRECT, KEEP], /already decided/],
  ["dropping every case", [DROP, { ...DROP, case: "2" }], /last case of main/],
])("%s is refused, and nothing is written", async (_, requests, message) => {
  const place = await disputed();
  await place.writeCases([exactCase("1", "yes"), exactCase("2", "yes", COUNT)]);
  const before = await place.everything();
  await expect(place.resolve(requests)).rejects.toThrow(message);
  expect(await place.everything()).toEqual(before);
});

test("a stranger, another hash and an unapproved plan are refused", async () => {
  const place = await disputed();
  const before = await place.everything();
  const codeOf = (options = {}) => place.resolve([CORRECT], options).catch((error) => error.code);
  expect(await codeOf({ signer: await place.newSigner("other@example.com") })).toBe("not-allowed");
  expect(await codeOf({ expect: "0".repeat(64) })).toBe("unexpected-hash");
  await appendFile(join(place.root, "datasets/quiz/plan.yaml"), "# edited\n");
  expect(await codeOf()).toBe("out-of-order");
  expect(await place.everything()).toEqual(before);
});

test("a case that changes while it is being read is not signed for", async () => {
  const place = await disputed();
  const review = async () => void (await place.writeCases([exactCase("1", "other")]));
  await expect(place.resolve([KEEP], { review })).rejects.toMatchObject({ code: "changed" });
});

test("two cases of one file can be resolved at the same time", async () => {
  const place = await disputed();
  const review = async () => {};
  await Promise.all(["1", "2"].map((id) => place.resolve([{ ...CORRECT, case: id }], { review })));
  expect((await place.read(CASES_FILE)).match(/expected: no/g)).toHaveLength(2);
});

test("a cited file is kept with the records, under its hash", async () => {
  const place = await disputed();
  const file = await place.write("vendor advisory.txt", "It is no.");
  const { resolutions } = await place.resolve([{ ...CORRECT, sources: [file] }]);
  const hash = createHash("sha256").update("It is no.").digest("hex");
  const path = `certifications/quiz/sources/${hash.slice(0, 12)}-vendor-advisory.txt`;
  expect(resolutions[0]?.evidence).toEqual([{ kind: "file", path, hash }]);
  expect(await place.read(path)).toBe("It is no.");
});

test("an auditor resolves in a fresh clone, and the other disputes stay open", async () => {
  const place = await auditedQuiz(CASES, { 1: answers, 2: answers });
  const signer = await place.newSigner("auditor@example.com");
  const publicKeyFile = `${signer.keyFile}.pub`;
  await addSigner(place.workspace, { name: signer.name, publicKeyFile, role: "auditor" });
  const clone = await place.clone();

  await resolveCases(clone, "quiz", [DROP], { signer });
  expect((await listDisputes(clone, "quiz")).disputes).toMatchObject([{ case: "2" }]);
  expect((await audit(clone)).coverage).toMatchObject({ cases: 1, runs: 3, fewestFamilies: 3 });
  await place.takeFrom(clone);
  const { disputes } = await listDisputes(place.workspace, "quiz", { all: true });
  expect(Object.fromEntries(disputes.map((one) => [one.case, one.state]))).toEqual({
    1: "resolved",
    2: "open",
  });
});

test("in a fresh clone, flips are unknown, and an undo brings its dispute back", async () => {
  const agreed = { a: "no", b: "no" };
  const place = await auditedQuiz(CASES, { 1: agreed, 2: agreed });
  const clone = await place.clone();
  const options = { signer: place.signer };
  const resolve = (request: ResolutionRequest) => resolveCases(clone, "quiz", [request], options);

  const preview = await previewResolutions(clone, "quiz", [CORRECT]);
  expect(showPreview(preview)).toContain("The flips of 1 case are unknown");
  expect(showPreview(preview)).not.toContain("No result would flip");
  expect(await previewResolutions(clone, "quiz", [KEEP])).not.toHaveProperty("untested");
  expect(await previewResolutions(place.workspace, "quiz", [CORRECT])).not.toHaveProperty(
    "untested",
  );

  expect(await resolve(CORRECT)).toMatchObject({ flips: [], untested: 1 });
  await resolve({ ...CORRECT, case: "2" });
  await resolve({ case: "1", action: "undo", reason: "Hasty." });
  expect((await listDisputes(clone, "quiz")).disputes).toMatchObject([
    { case: "1", kind: "rejected-answer", state: "open" },
  ]);
});

// Last, since its run stays in the shared store.
test("a kept case stays closed through new runs, and opens when it is edited", async () => {
  const place = await disputed();
  await place.resolve([KEEP]);
  await place.answer({ 1: { d: "no" } });
  expect(await place.states()).toEqual({ 1: "resolved", 2: "open" });
  await place.writeCases([exactCase("1", "perhaps"), exactCase("2", "yes")]);
  expect(await place.states()).toEqual({ 1: "open", 2: "open" });
});
