import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { showDisputes } from "../../../cli/views/disputes.ts";
import { listDisputes } from "../../../core/audit/disputes/list-disputes.ts";
import { writeAudit } from "../../../core/base/records/audits.ts";
import { report } from "../../../core/results/scores/score.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { audit, auditedQuiz } from "./audited-quiz.ts";
import { disputesUnder, VALUE_CHECKS } from "./planted-keys.ts";

const question = (id: string, key: string, ...values: string[]) => ({
  id,
  input: `What is asked for in ${id}?`,
  key,
  values: values.length > 1 ? values : Array<string>(4).fill(values[0] ?? key),
});

const keyed = (criterion: object, input = "Which one was it?") => [
  { id: "q", task: { input }, truth: { criteria: [criterion] } },
];

describe.each(VALUE_CHECKS)("under %s", (check) => {
  test("one value in four wordings is one answer, and is offered as the correction", async () => {
    const { disputes, workspace } = await disputesUnder(check, [
      question("address", "10.0.0.1", "10.9.8.7", "10[.]9[.]8[.]7", "10.9.8.7", "10.9.8.7"),
      question("account", "jsmith", "mgarcia"),
      question("file-for-address", "10.0.0.2", "dropper.exe"),
      question("address-for-account", "adavis", "172.16.4.4"),
      question("name-for-address", "10.0.0.3", "Dana Ruiz"),
      question("scattered", "10.0.0.4", "10.1.1.1", "10.1.1.2", "10.1.1.3", "10.1.1.4"),
      ...["10.0.0.5", "notes.docx", "kwong", "a@example.org"].map((key, at) =>
        question(`sound-${at}`, key),
      ),
    ]);
    expect(Object.fromEntries(disputes.map((one) => [one.case, one.correction?.value]))).toEqual({
      address: "10.9.8.7",
      account: "mgarcia",
      "file-for-address": "dropper.exe",
      "address-for-account": "172.16.4.4",
      "name-for-address": "dana ruiz",
    });
    const options = { case: "address" };
    const shown = showDisputes(await listDisputes(workspace, "quiz", options), options);
    expect(shown).toMatch(/rejected +10\.9\.8\.7 +4 runs/);
    expect(shown).toContain("resolve quiz address --correct 10.9.8.7 --reason");
  });

  test("a long reply counts for its final answer, wherever that stands", async () => {
    const filler = "The log was read once more. ".repeat(1500);
    const reply = `The source was 10.2.2.2. ${filler}\nFinal answer: 10.9.8.7\n${filler}`;
    const { audited } = await auditedQuiz(keyed({ check, expected: "10.0.0.1" }), {
      q: { a: reply, b: `${filler}It was 10.9.8.7.` },
    });
    expect(audited.findings).toMatchObject([{ raised: true, answers: [{ answer: "10.9.8.7" }] }]);
  });

  test.each([
    ["deny", ["It is not 10.9.8.7.", "10.9.8.7 was not involved.", "I ruled out 10.9.8.7."]],
    ["hedge", ["10.9.8.7 or 10.9.8.6", "Either 10.9.8.7 or 10.1.1.1.", "10.9.8.7, 10.2.2.2"]],
    ["give up", ["I could not find it in the logs.", "The logs are empty.", "I don't know."]],
  ])("replies that %s do not agree", async (_, [a, b, c]) => {
    const { audited } = await auditedQuiz(keyed({ check, expected: "10.0.0.1" }), {
      q: { a: a!, b: b!, c: c! },
    });
    expect(audited.findings.filter(({ raised }) => raised)).toEqual([]);
  });
});

const SENTENCES = { a: "The source was 10.9.8.7.", b: "I traced it back to `10.9.8.7`." };

test("replies too long to read again are not said to agree", async () => {
  const reply = `${"The log was read once more. ".repeat(10_000)}It was 10.9.8.7.`;
  const cases = keyed({ check: "contains", expected: "10.0.0.1" });
  const { audited } = await auditedQuiz(cases, { q: { a: reply, b: `${reply} ` } });
  expect(JSON.stringify(audited.findings)).not.toContain("10.9.8.7");
});

test("the key in a sentence still fails `exact`, but casts no doubt on the key", async () => {
  const cases = keyed({ check: "exact", expected: "10.9.8.7" });
  const { audited, workspace } = await auditedQuiz(cases, { q: SENTENCES });
  expect(audited.findings).toMatchObject([
    { raised: false, reason: expect.stringContaining("short-answer") },
  ]);
  const { variants } = await report(workspace, "quiz", { provisional: true });
  expect(variants.map(({ passed }) => passed)).toEqual([0, 0]);
});

test("another spelling of the key, given bare, is still a dispute", async () => {
  const cases = keyed({ check: "exact", expected: "10[.]9[.]8[.]7" });
  const { audited } = await auditedQuiz(cases, { q: { a: "10.9.8.7", b: "10.9.8.7" } });
  expect(audited.findings).toMatchObject([{ kind: "rejected-answer", raised: true }]);
});

test("a check that minds case is offered the value as it was spelled", async () => {
  const cases = keyed({ check: "contains", expected: "Run.exe", caseSensitive: true });
  const { audited } = await auditedQuiz(cases, {
    q: { a: "The file was Loader.exe.", b: "I traced it back to `Loader.exe`." },
  });
  expect(audited.findings).toMatchObject([{ raised: true, answers: [{ answer: "Loader.exe" }] }]);
});

describe("an audit by the first method, which saw no agreement", () => {
  async function auditedEarlier() {
    const place = await auditedQuiz(keyed({ check: "contains", expected: "10.0.0.1" }), {
      q: SENTENCES,
    });
    const { id, method, ...record } = place.audited;
    const folder = join(place.root, "certifications/quiz/audits/main");
    for (const file of await readdir(folder)) await rm(join(folder, file));
    const earlier = await writeAudit(place.workspace, { ...record, findings: [] });
    const { look, pass } = checkpointsOf(place);
    return { ...place, earlier, pass, state: async () => (await look()).standing.environments[0] };
  }

  test("is made again while nobody has certified on it", async () => {
    const { workspace, state } = await auditedEarlier();
    expect(await state()).toMatchObject({ state: "audited", needsAudit: true });
    expect((await listDisputes(workspace, "quiz")).counts.open).toBe(1);
    await audit(workspace);
    expect(await state()).toMatchObject({ needsAudit: false, openDisputes: 1 });
  });

  test("can still be certified, and then stands", async () => {
    const { workspace, state, pass, earlier } = await auditedEarlier();
    await pass({ kind: "certificate", environment: "main", waive: ["audit"], reason: "Known." });
    expect(await state()).toMatchObject({ state: "certified", needsAudit: false });
    expect((await audit(workspace)).id).toBe(earlier.id);
  });
});

describe("a keyed option", () => {
  async function reasons(options: string[], criterion: object = {}) {
    const lettered = options.map((option, at) => `${"ABCD"[at]}. ${option}`);
    const input = ["Which stops odd code?", ...lettered, "Answer with a letter."].join("\n");
    const cases = keyed({ check: "choice", expected: "C", ...criterion }, input);
    return (await auditedQuiz(cases)).audited.findings.map(
      ({ raised, reason }) => raised && reason,
    );
  }

  test.each([
    ["Code signing", "Code signing"],
    ["CODE SIGNING", "Code signing"],
    ["Code\u00a0 signing", "Codesigning"],
    ["Contr\u00f4le", "Contro\u0302le"],
    ["ＴＬＳ", "TLS"],
  ])("that occurs twice, as %j and %j, is a dispute", async (first, second) => {
    expect(await reasons([first, "Backups", second])).toEqual([
      "The keyed option C occurs again as A, which the key rejects.",
    ]);
  });

  test.each([
    ["both labels pass", ["Signing", "Backups", "Signing", "Masking"], { accept: ["A"] }],
    ["only other options repeat", ["Backups", "Backups", "Signing", "Masking"], {}],
    ["only first lines are alike", ["if x:\n  stop()", "Backups", "if x:\n  go()", "Masking"], {}],
  ])("is no dispute where %s", async (_, options, criterion) => {
    expect(await reasons(options, criterion)).toEqual([]);
  });
});
