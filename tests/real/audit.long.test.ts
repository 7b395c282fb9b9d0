import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { listDisputes } from "../../core/audit/disputes/list-disputes.ts";
import { importCases } from "../../core/grading/importing/import-cases.ts";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { groupBy, sum } from "../../core/base/system/collections.ts";
import { review } from "../audit/disputes/population.ts";
import { exactCase, quiz } from "../grading/graded-dataset.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

const FAMILIES = new Map([
  ["ChatGPT-3.5", "openai"],
  ["ChatGPT-4", "openai"],
  ["Gemini-1.5", "google"],
  ["LLAMA3-70B", "meta"],
  ["LLAMA3-8B", "meta"],
]);

test.skipIf(!hasSharedData)(
  "on CTI-Bench, the blank key ranks first, and about a tenth is raised, with the 108 keys that all five models reject alike",
  async () => {
    const { workspace } = await quiz([exactCase("sound", "yes")]);
    const responses = sharedData("cti-bench/cti-mcq-responses.tsv");
    await importCases(workspace, {
      file: sharedData("cti-bench/cti-mcq.tsv"),
      dataset: "quiz",
      environment: "main",
      input: "Prompt",
      expected: "GT",
      check: "choice",
    });
    const wide = { wide: true, ignore: ["GT"], families: FAMILIES };
    await importRuns(workspace, { file: responses, dataset: "quiz", ...wide });

    const rows = (await readFile(responses, "utf8")).trim().toUpperCase().split(/\r?\n/).slice(1);
    const unanimous = rows.flatMap((row, index) => {
      const [key, ...answers] = row.split("\t");
      return new Set(answers).size === 1 && answers[0] !== key ? String(index + 1) : [];
    });
    expect(unanimous).toHaveLength(108);
    const raised = (await listDisputes(workspace, "quiz")).disputes.map((dispute) => dispute.case);
    expect(raised[0]).toBe("2236");
    expect(raised).toEqual(expect.arrayContaining(unanimous));
    expect(raised.length).toBeLessThan(2500 / 8);
  },
);

test.skipIf(!hasSharedData)(
  "on MMLU-Redux, the ranking finds wrong keys 1.2 times as well as counting votes",
  async () => {
    const read = async (name: string) =>
      (await readFile(sharedData(`mmlu-redux/${name}.jsonl`), "utf8"))
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    const runs = groupBy(await read("runs"), (run) => run.case);
    const { findings, panel } = review(
      (await read("cases")).map(({ id, expected, subject }) => ({
        id,
        type: subject,
        criterion: { check: "choice", expected, choices: ["A", "B", "C", "D"] },
        runs: runs.get(id)!.map(({ variant, family, output }) => ({
          variant,
          family,
          grade: { outcome: output === expected ? "pass" : "fail", answer: output || undefined },
        })),
      })),
    );

    const wrong = new Set((await read("errors")).filter((row) => row.wrong).map((row) => row.case));
    const precisions = findings.flatMap(({ case: id, score }) => {
      if (!wrong.has(id)) return [];
      const listed = findings.filter((other) => other.score >= score);
      return listed.filter((other) => wrong.has(other.case)).length / listed.length;
    });
    expect(sum(precisions) / wrong.size).toBeGreaterThan(1.2 * 0.297);
    expect(Math.abs(panel.independentVotes - 1.8)).toBeLessThan(0.1);
  },
);
