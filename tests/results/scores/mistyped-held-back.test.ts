import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { showReport } from "../../../cli/views/report.ts";
import { resolveCases } from "../../../core/pipeline/reviewing.ts";
import { compare, report } from "../../../core/results/reports.ts";
import { withCatalog } from "../../../core/results/traces/catalog/refresh.ts";
import { exportTraces } from "../../../core/results/traces.ts";
import { exportResults, exportScores, writeHtmlReport } from "../../../core/results/transfer.ts";
import { disputesView, resultsView } from "../../../mcp/views.ts";
import { exactCase, PROVISIONAL, quiz } from "../../grading/graded-dataset.ts";

const TELLING = /crimson|scarlet|azure/;
const NAMED = expect.stringContaining('does not exist: "hadr"');

/** Both variants fail `hard` alike, so it is disputed. One passes `easy`, so it is an example. */
async function answered(heldBack: string[]) {
  const hard = { ...exactCase("hard", "crimson"), costly: "It is crimson." };
  const place = await quiz([hard, exactCase("easy", "scarlet")], { heldBack });
  await place.addRuns([
    ...["alpha", "beta"].map((variant) => ({ variant, case: "hard", output: "azure" })),
    { variant: "alpha", case: "easy", output: "scarlet" },
    { variant: "beta", case: "easy", output: "no" },
  ]);
  async function page(example?: string[]) {
    const file = join(place.folder, "report.html");
    await writeHtmlReport(place.workspace, "quiz", file, { ...PROVISIONAL, example });
    return readFile(file, "utf8");
  }
  return { ...place, page };
}

test("under a mistyped id, every report names it and quotes no key, and data stays whole", async () => {
  const { workspace, page } = await answered(["hadr"]);
  const exported = (format: "markdown" | "junit" | "csv") =>
    exportResults(workspace, "quiz", { ...PROVISIONAL, format });

  const result = await report(workspace, "quiz", PROVISIONAL);
  expect(result).toMatchObject({
    heldBack: { cases: 0, unknownIds: ["hadr"] },
    disputes: [{ case: "hard", state: "open" }],
    costlyFailures: [{ case: "hard" }, { case: "hard" }],
  });
  for (const shown of [
    JSON.stringify(result),
    showReport(result),
    await page(),
    await page(["hard", "easy"]),
    await text((await exported("markdown")).text),
    JSON.stringify(await resultsView(workspace, { dataset: "quiz", ...PROVISIONAL })),
    JSON.stringify(await disputesView(workspace, { dataset: "quiz", all: true, limit: 10 })),
  ]) {
    expect(shown).toContain("hadr");
    expect(shown).not.toMatch(TELLING);
  }
  const junit = await exported("junit");
  expect(junit.cautions).toEqual([NAMED]);
  expect(await text(junit.text)).not.toMatch(TELLING);

  expect(await text((await exported("csv")).text)).toMatch(/hard.*azure/);
  expect(await exportTraces(workspace, "quiz", "atif")).toMatchObject({
    runs: 4,
    cautions: [NAMED],
  });
  const scores = await exportScores(workspace, "quiz", { ...PROVISIONAL, dataStream: "scores" });
  expect(scores).toMatchObject({ documents: 4, cautions: [NAMED] });
  const compared = await compare(workspace, "quiz", "alpha", "beta", PROVISIONAL);
  expect(compared).toMatchObject({ flips: [{ case: "easy" }], warnings: [NAMED] });
  const warnings: string[] = [];
  await withCatalog(workspace, { hidesHeldBack: true, warn: (it) => warnings.push(it) }, String);
  expect(warnings).toEqual([NAMED]);
});

test("the id of a held-back case that was dropped is no mistake", async () => {
  const { workspace, signer, page } = await answered(["hard"]);
  const drop = { case: "hard", reason: "Unclear.", sources: ["https://example.com/"] };
  await resolveCases(workspace, "quiz", [{ ...drop, action: "drop" }], { signer });
  const shown = await page();
  expect(shown).toContain("scarlet");
  expect(shown).not.toMatch(/does not exist|crimson|azure/);
  expect(await exportTraces(workspace, "quiz", "atif")).toMatchObject({ runs: 2, cautions: [] });
});
