import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { listDisputes } from "../../core/audit/list-disputes.ts";
import { importCases } from "../../core/importing/import-cases.ts";
import { importRuns } from "../../core/importing/import-runs.ts";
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
  "on CTI-Bench, the blank key ranks first, and then the 108 keys that all five models reject alike",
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
    const { disputes } = await listDisputes(workspace, "quiz", { limit: 109 });
    expect(disputes.map((dispute) => dispute.case)).toEqual(["2236", ...unanimous]);
  },
);
