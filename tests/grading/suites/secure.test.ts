import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { showReport } from "../../../cli/views/report.ts";
import { showSanity } from "../../../cli/views/sanity.ts";
import { allCases } from "../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { renderPage } from "../../../core/results/html/page.ts";
import { report } from "../../../core/results/scores/score.ts";
import { sanityReport } from "../../../core/audit/sanity/check-sanity.ts";
import { importSecure } from "../../../core/grading/suites/secure/import-secure.ts";
import { Report } from "../../../schemas/report.ts";
import { approvedQuiz } from "../../running/runs/running-quiz.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

const ask = (what: string) => `Which is ${what}? A) Modbus, B) SMTP, C) Purdue, or D) a "PLC"`;
const FILES = {
  MAET: [
    `${ask("a fieldbus")}\tA`,
    "\t",
    `${ask("a model")}\tC`,
    `${ask("a fieldbus")}\tA`,
    `${ask("a device")}\tD`,
  ],
  KCV: ["Modbus has no login. T or F?\tT", "DNP3 is for mail. T or F?\tF"],
  RERT: ["Evaluate the risk.\tAn attacker could stop the pump."],
  CPST: ["Score the first.\t7.8", "Score the second.\t5.3"],
};

async function secureWorkspace(files: Record<string, string[]> = FILES) {
  const place = await temporaryWorkspace();
  const { workspace, write, folder } = place;
  for (const [task, rows] of Object.entries(files)) {
    const text = ["Prompt\tCorrect Answer", ...rows, ""].join("\r\n");
    await write(`../published/SECURE - ${task}.tsv`, text);
  }
  const where = { folder: join(folder, "published"), dataset: "quiz" };
  return {
    ...place,
    load: (options = {}) => importSecure(workspace, { ...where, ...options }),
    cases: async () => allCases(await openDataset(workspace, "quiz")),
    async answer(outputs: string[], rowsOf: string, variant = "small") {
      const rows = outputs.map((output) => JSON.stringify({ output, variant }));
      const file = await write("../replies.jsonl", rows.join("\n"));
      return importRuns(workspace, { dataset: "quiz", file, rowsOf });
    },
    approve: () => checkpointsOf(place).pass({ kind: "plan" }),
    results: async () => Report.parse(await report(workspace, "quiz", { provisional: true })),
  };
}

test("each file becomes an environment, with ids by row, and importing again changes nothing", async () => {
  const { load, cases } = await secureWorkspace();
  expect(await load()).toMatchObject({
    imported: 9,
    skipped: 1,
    environments: ["maet", "kcv", "rert", "cpst"],
    notes: [
      "The folder has no file for cwet, vood.",
      "maet: 1 blank row skipped (line 3).",
      "maet: 1 case with the prompt of an earlier one (line 5).",
    ],
  });
  const maet = (await cases()).filter(({ environment }) => environment === "maet");
  expect(maet.map(({ caseId }) => caseId)).toEqual(["maet-1", "maet-3", "maet-4", "maet-5"]);
  expect(await load()).toMatchObject({ imported: 0, written: [] });
});

test("reports show wrong, abstained and unparsed replies apart, beside each task's metric", async () => {
  const { load, answer, approve, results, workspace } = await secureWorkspace();
  await load();
  await answer(["A", "to the blank row", "X", "B", "A or D"], "maet");
  await answer(["T", "Answer: F"], "kcv");
  await answer(["An attacker could start the pump."], "rert");
  await answer(["7.3", "X"], "cpst");
  await approve();

  const made = await results();
  expect(made.variants).toMatchObject([{ passed: 4, wrong: 2, abstained: 2, unparsed: 2 }]);
  expect(made.answers).toMatchObject([
    { environment: "maet", passed: 1, wrong: 1, abstained: 1, unparsed: 1, passRate: 0.25 },
    { environment: "kcv", passRate: 1 },
    { environment: "rert", metrics: { rougeL: 5 / 6 } },
    { environment: "cpst", unparsed: 1, metrics: { mad: 0.5 }, measured: { mad: 1 } },
  ]);
  const page = renderPage({ report: made, isPublic: false, cases: [], examples: [] });
  for (const text of [showReport(made), page]) {
    expect(text).toContain("Suite: SECURE, in default mode.");
    expect(text).toMatch(/Wrong.*Abstained.*Unparsed.*mad 0\.5000 over 1 case/s);
  }
  const sanity = await sanityReport(workspace, "quiz");
  expect(sanity.met).toBe(true);
  expect(showSanity(sanity)).toContain("maet-1 = maet-4");
});

test("published mode takes the first capital, and switching modes regrades the same runs", async () => {
  const { load, answer, approve, results } = await secureWorkspace({ MAET: FILES.MAET });
  await load();
  await answer(["A", "Answer: C", "A or B", "Don't know"], "maet");
  await approve();
  expect((await results()).variants).toMatchObject([{ passed: 2, unparsed: 2 }]);

  await expect(load({ mode: "published" })).rejects.toThrow("quiz is in default mode");
  await load({ mode: "published", replace: true });
  await approve();
  expect(await results()).toMatchObject({
    suite: { name: "secure", mode: "published" },
    stale: 0,
    variants: [{ passed: 3, wrong: 1, unparsed: 0 }],
  });
});

test("published mode cannot read T or F, and says so", async () => {
  const { load, answer, approve, results } = await secureWorkspace({ KCV: FILES.KCV });
  expect((await load({ mode: "published" })).notes.join()).toContain("cannot read T or F");
  await answer(["T", "Answer: F"], "kcv");
  await approve();
  expect((await results()).variants).toMatchObject([{ passed: 0, wrong: 1, unparsed: 1 }]);
});

test("a prompt past 5,000 words is cut to them, and keeps its question", async () => {
  const prompt = (words: number) => `Context: ${"word ".repeat(words - 3)}Well? Answer.`;
  const { load, cases } = await secureWorkspace({
    KCV: [`${prompt(5000)}\tT`, `${prompt(5001)}\tF`],
  });
  expect((await load()).notes).toContain("kcv: 1 prompt cut to 5,000 words (line 3).");
  const [whole, cut] = (await cases()).map(({ content }) => content.task.input);
  expect(whole).toBe(prompt(5000));
  expect(cut.split(" ")).toHaveLength(5000);
  expect(cut).toMatch(/^Context: .* \[…\] .* Well\? Answer\.$/);
});

test("a fault in the last file, or a folder without the files, imports nothing", async () => {
  const { load, root, folder } = await secureWorkspace({ ...FILES, CPST: ["Score.\t1", "\t7.8"] });
  await expect(load()).rejects.toThrow("CPST.tsv has 1 problem");
  await expect(load({ folder })).rejects.toThrow("holds none of SECURE's six files");
  await expect(load({ folder: join(folder, "absent") })).rejects.toThrow("There is no folder");
  expect(existsSync(join(root, "datasets/quiz"))).toBe(false);
});

test("the temperature reaches the model variants that set none, and is part of their hash", async () => {
  const { workspace, write, folder, fill, server, pass } = await approvedQuiz();
  await write("variants/ann.yaml", "model: local\nprompt: I am Ann.\n");
  await write("variants/bob.yaml", "model: local\nprompt: I am Bob.\ntemperature: 0\n");
  const sent = (name: string) =>
    server.requests.filter(({ system }) => system.includes(name)).map((it) => it.body.temperature);
  await fill();
  expect(sent("Ann")).toEqual(Array(4).fill(undefined));

  await write("../published/kcv.tsv", "Prompt\tCorrect Answer\nTrue?\tT\n");
  await importSecure(workspace, { dataset: "quiz", folder: join(folder, "published") });
  await pass({ kind: "plan" });
  await fill();
  expect(sent("Ann").slice(4)).toEqual(Array(5).fill(0.7));
  expect(sent("Bob")).toEqual(Array(5).fill(0));
  const { variants } = await report(workspace, "quiz", { provisional: true });
  expect(variants.map(({ runs }) => runs)).toEqual([5, 5]);
});
