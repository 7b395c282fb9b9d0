import { describe, expect, test } from "vitest";
import type { Report } from "../../schemas/report.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

const MODELS = [
  ["ChatGPT-3.5", "openai"],
  ["ChatGPT-4", "openai"],
  ["Gemini-1.5", "google"],
  ["LLAMA3-70B", "meta"],
  ["LLAMA3-8B", "meta"],
];

describe.skipIf(!hasSharedData)("CTI-Bench", () => {
  test.each([
    ["mcq", ["choice"], 2500, [1353, 1775, 1636, 1644, 1533]],
    ["rcm", ["pattern", "--pattern", "CWE-\\d+"], 1000, [672, 720, 615, 659, 447]],
  ])(
    "%s goes from import to a pin and gives the known counts",
    async (name, check, runs, passed) => {
      const { cli } = await temporaryWorkspace();
      async function succeed(...args: string[]) {
        const { status, json } = await cli(...args, "--json", "--yes");
        expect([status, json.error]).toEqual([0, undefined]);
        return json;
      }
      const [cases, answers] = ["", "-responses"].map((end) =>
        sharedData(`cti-bench/cti-${name}${end}.tsv`),
      );
      const columns = ["--input", "Prompt", "--expected", "GT", "--check", ...check];
      const families = MODELS.flatMap((pair) => ["--family", pair.join("=")]);
      await succeed("import", "cases", cases, "--dataset", name, ...columns);
      await succeed(
        "import",
        "runs",
        answers,
        "--dataset",
        name,
        "--wide",
        "--ignore",
        "GT",
        ...families,
      );

      const { environments } = await succeed("approve", "plan", name);
      expect(environments[0].openDisputes).toBeGreaterThan(0);
      const waiver = ["--waive", "disputes,audit", "--reason", "The published keys are kept."];
      await succeed("certify", name, "--environment", "default", ...waiver);
      const { hash } = await succeed("approve", "push", name);

      const report: Report = await succeed("report", name, "--expect", hash);
      expect(report.provisional).toBe(false);
      expect(
        report.variants.toSorted((left, right) => left.name.localeCompare(right.name)),
      ).toMatchObject(
        MODELS.map(([name, family], at) => ({
          name,
          family,
          runs,
          passed: passed[at],
          complete: true,
        })),
      );
    },
  );
});
