import { describe, expect, test } from "vitest";
import type { Report } from "../../schemas/report.ts";
import type { SanityReport } from "../../schemas/sanity.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

async function commands() {
  const { cli } = await temporaryWorkspace();
  return async (...args: string[]) => {
    const { json } = await cli(...args, "--json", "--yes");
    expect(json.error).toBeUndefined();
    return json;
  };
}

describe.skipIf(!hasSharedData)("published data, through the commands", () => {
  test("SECURE imports, its saved replies grade, and its weaknesses are found", async () => {
    const run = await commands();
    const dataset = ["--dataset", "secure"];
    const imported = await run("import", "secure", sharedData("secure"), ...dataset);
    expect(imported).toMatchObject({ imported: 1072 + 964 + 466 + 466 + 1000 + 100, skipped: 1 });
    expect(imported.notes).toContain("cwet: 1 blank row skipped (line 574).");
    for (const name of ["maet_gemma", "kcv_gemma", "cpst_llama3"]) {
      const [task, variant] = name.split("_");
      const join = ["--rows-of", task, "--variant", variant, "--output", "Model Output"];
      await run("import", "runs", sharedData(`secure/responses/${name}.csv`), ...dataset, ...join);
    }
    await run("approve", "plan", "secure");

    const { answers }: Report = await run("report", "secure", "--provisional");
    expect(answers).toMatchObject([
      { environment: "maet", runs: 1072, abstained: 6 },
      { environment: "kcv", runs: 466, passed: 32, wrong: 26, unparsed: 408 },
      { environment: "cpst", runs: 100, passed: 1, abstained: 75, measured: { mad: 12 } },
    ]);
    const { environments }: SanityReport = await run("sanity", "secure");
    const found = new Map(environments.map((one) => [one.name, one]));
    expect(found.get("cwet")?.repeats?.flatMap((ids) => ids.slice(1))).toHaveLength(26);
    expect(found.get("vood")?.weaknesses).toMatchObject([{ check: "constant-answer" }]);
  });

  test("CTI-Bench's CVSS deviations are reproduced", async () => {
    const run = await commands();
    const columns = ["--input", "Prompt", "--expected", "GT", "--check", "cvss"];
    const [cases, replies] = ["", "-responses"].map((end) =>
      sharedData(`cti-bench/cti-vsp${end}.tsv`),
    );
    await run("import", "cases", cases, "--dataset", "vsp", ...columns);
    await run("import", "runs", replies, "--dataset", "vsp", "--wide", "--ignore", "GT");
    await run("approve", "plan", "vsp");
    const { variants }: Report = await run("report", "vsp", "--provisional");
    expect(Object.fromEntries(variants.map((it) => [it.name, it.metrics.mad.toFixed(4)]))).toEqual({
      "ChatGPT-3.5": "1.5743",
      "ChatGPT-4": "1.3100",
      "Gemini-1.5": "1.0911",
      "LLAMA3-70B": "1.8292",
      "LLAMA3-8B": "1.9076",
    });
  });
});
