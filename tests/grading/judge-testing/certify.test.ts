import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { judgeCertificate } from "../../../core/grading/judges/certificates.ts";
import { readExamples, starterFile } from "../../../core/grading/judge-testing/examples.ts";
import { testSavedVerdicts } from "../../../core/grading/judge-testing/test-saved.ts";
import { listContents } from "../../../core/pipeline/publishing/contents.ts";
import { addSigner } from "../../../core/pipeline/signers/signers-file.ts";
import { proposeRetirement, retireSigner } from "../../../core/pipeline/signers/withdraw.ts";
import { importQuiz } from "../../support/small-dataset.ts";
import { examplesOf, jsonLines, judgedWorkspace, SOUND } from "./judged-workspace.ts";

const LIMITS = { maxFalsePassRate: 0.1, minExamples: 50 };

test("a certificate holds for its pin and the limits that it meets, and is published", async () => {
  const place = await judgedWorkspace();
  const { workspace, load } = place;
  const tested = await place.test(SOUND);
  await expect(place.certify({ expect: "0".repeat(64) })).rejects.toMatchObject({
    code: "unexpected-hash",
  });
  const { record } = await place.certify({ expect: tested.pin });
  const held = async (limits = {}) =>
    judgeCertificate(workspace, await load(), { ...LIMITS, ...limits });

  expect(await held()).toMatchObject({
    signer: place.signer.name,
    examples: 50,
    falsePassBound: expect.closeTo(1 - 0.05 ** (1 / 29), 10),
  });
  expect(await held({ minExamples: 51 })).toBeUndefined();
  expect(await held({ maxFalsePassRate: 0.09 })).toBeUndefined();

  await importQuiz(place);
  const { support } = await listContents(workspace, await openDataset(workspace, "quiz"));
  expect(support.map(({ path }) => path)).toEqual(
    expect.arrayContaining([record, `${record}.sig`, tested.record]),
  );

  await place.setJudge("Be kind.");
  expect(await held()).toBeUndefined();
});

test("only a maintainer's intact signature counts, and it outlives their retirement", async () => {
  const place = await judgedWorkspace();
  const { workspace } = place;
  await place.test(SOUND);
  const signer = await place.newSigner("second@example.com");
  const entry = { name: signer.name, publicKeyFile: `${signer.keyFile}.pub` };
  await addSigner(workspace, { ...entry, role: "auditor" });
  await expect(place.certify({ signer })).rejects.toMatchObject({ code: "not-allowed" });

  await addSigner(workspace, { ...entry, role: "maintainer" });
  const { record } = await place.certify({ signer });
  await retireSigner(workspace, place.signer, await proposeRetirement(workspace, signer.name));
  expect(await judgeCertificate(workspace, await place.load(), LIMITS)).toMatchObject({
    signer: signer.name,
  });

  const text = await readFile(join(place.root, record), "utf8");
  await place.write(record, text.replace('"examples": 50', '"examples": 500'));
  expect(await judgeCertificate(workspace, await place.load(), LIMITS)).toBeUndefined();
});

test("the strictest plan that uses the judge sets the limits, unless one is named", async () => {
  const place = await judgedWorkspace();
  const plan = (limits: string) =>
    `goal: g\nenvironments: [e]\njudge: { name: strict, ${limits} }\n`;
  await place.write("datasets/easy/plan.yaml", plan("minExamples: 5, maxFalsePassRate: 0.5"));
  await place.write("datasets/hard/plan.yaml", plan("minExamples: 5, maxFalsePassRate: 0.2"));
  await place.test(examplesOf(5, "fail", "poor"));
  await expect(place.certify()).rejects.toThrow(/may be 45.07%. The limit is 20.00%/);
  expect(await place.certify({ dataset: "easy" })).toMatchObject({ examples: 5 });
});

test("examples met under another pin stay used, however they or the judge are renamed", async () => {
  const place = await judgedWorkspace();
  await place.test(SOUND);
  await place.setJudge("Be stricter.");
  const disguised = SOUND.toReversed().map((it) => ({
    ...it,
    id: `new-${it.id}`,
    output: ` ${it.output}\n`,
  }));
  expect(await place.test(disguised)).toMatchObject({ examples: 50, fresh: 0 });
  await expect(place.certify()).rejects.toThrow(/50 examples used for tuning/);

  await place.setJudge("Be stricter.", "copy");
  expect(await place.test(SOUND, { judge: "copy" })).toMatchObject({ fresh: 0 });
});

test("examples marked for tuning are not fresh, and a damaged record does not free them", async () => {
  const place = await judgedWorkspace();
  const { record } = await place.test(SOUND.slice(0, 2), { tuning: true });
  expect(await place.test(SOUND.slice(0, 3))).toMatchObject({ fresh: 1 });
  await place.write(record ?? "", "{}");
  await expect(place.certify()).rejects.toMatchObject({ code: "changed" });
});

test("a repeated example counts once, and cannot have two labels in one file", async () => {
  const place = await judgedWorkspace();
  const copies = SOUND.map(({ id }) => ({ ...SOUND[0], id }));
  expect(await place.test(copies)).toMatchObject({ examples: 1, duplicates: 49, fresh: 1 });
  await expect(place.test([...copies, { ...SOUND[0], id: "x", label: "pass" }])).rejects.toThrow(
    /:51: repeats line 1/,
  );
});

test("a false pass stays counted when it is left out of a later test, or relabelled", async () => {
  const place = await judgedWorkspace();
  const fooling = examplesOf(1, "fail", "convincing");
  await place.test(fooling);
  await place.test([...SOUND, { ...fooling[0], label: "pass" }]);
  await expect(place.certify()).rejects.toThrow(/passed 1 of 30 labelled fail/);
});

test("neither a copy of the starter set nor other model-labelled examples are fresh", async () => {
  const place = await judgedWorkspace();
  const starter = await readExamples(starterFile());
  const copy = starter.map((it, id) => ({ ...it, id, labelledBy: "maintainer@example.com" }));
  const result = await place.test([...copy, { ...SOUND[0], labelledBy: "model" }]);
  expect(result).toMatchObject({ examples: 41, fresh: 0 });
});

test("saved verdicts cannot certify", async () => {
  const { workspace, write, certify } = await judgedWorkspace();
  const file = await write("e.jsonl", jsonLines(SOUND));
  const verdicts = await write(
    "v.jsonl",
    jsonLines(SOUND.map(({ id, label }) => ({ example: id, verdict: label }))),
  );
  expect(await testSavedVerdicts(workspace, { judge: "strict", file, verdicts })).toMatchObject({
    kappa: 1,
  });
  await expect(certify()).rejects.toMatchObject({ code: "gates-unmet" });
});
