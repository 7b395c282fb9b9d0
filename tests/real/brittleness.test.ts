import { readdir, readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { measureBrittleness } from "../../core/grading/suites/holdout/brittleness/measure.ts";
import { measureFile } from "../../core/grading/suites/holdout/brittleness/rule-file.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

describe.skipIf(!hasSharedData)("brittleness of production rules", () => {
  test("all 60 MQL rules are read, and negating one leaves its rewards alone", async () => {
    const names = await readdir(sharedData("sublime/rules"));
    expect(names).toHaveLength(60);
    for (const name of names) {
      const file = sharedData(`sublime/rules/${name}`);
      const { source } = parse(await readFile(file, "utf8"));
      const { language, rewarded } = await measureFile(file);
      const patterns = rewarded.map(({ pattern }) => pattern);
      expect(language).toBe("mql");
      const code = source.replace(/^\s*\/\/.*/gm, "");
      expect(patterns.includes("sender history"), name).toBe(code.includes("profile.by_"));
      expect(patterns.includes("learned model"), name).toBe(/\bml[._]\w+\(/.test(code));
      expect((await measureBrittleness(`not (${source}\n)`, "mql")).rewarded).toEqual(rewarded);
    }
  });

  test("a rule is penalised for the four domains that it looks for", async () => {
    const { penalised } = await measureFile(sharedData("sublime/rules/link_dynamics_form.yml"));
    expect(penalised).toEqual([{ pattern: "exact domain", count: 4 }]);
  });

  test("every ES|QL query is read", async () => {
    const text = await readFile(sharedData("elastic/esql-queries.ndjson"), "utf8");
    for (const line of text.trim().split("\n")) {
      const { brittleness } = await measureBrittleness(JSON.parse(line).query, "esql");
      expect(brittleness).toBeLessThan(88.1);
    }
  });
});
