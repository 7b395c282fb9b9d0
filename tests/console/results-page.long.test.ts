import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importCases } from "../../core/grading/importing/import-cases.ts";
import { writeHtmlReport, type HtmlOptions } from "../../core/results/html/write-report.ts";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { approvedQuiz } from "../running/runs/running-quiz.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { launchChromium } from "../support/chromium.ts";
import { consoleIn } from "./support.ts";
import { watchedPage } from "./watched-page.ts";

const HIGH = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H";
const LOWER = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H";

/** Case 7 repeats case 122's task, and both variants answer CWE-122 to case 8. */
const WEAKNESSES =
  "id,input,expected\n122,Heap?,CWE-787\n7,Heap?,CWE-787\n8,Stack?,CWE-121\n9,Web?,CWE-79\n";
const GUESSES = "case,a,b\n122,CWE-787,no\n7,CWE-787,no\n8,CWE-122,CWE-122\n9,CWE-79,no\n";

test("the Results page and the HTML report say only what is so", async ({ skip }) => {
  const browser = await launchChromium("The Results page", skip);
  const place = await approvedQuiz(({ system, user }) => {
    if (!/southern/.test(user)) return "yes";
    return system.includes("ann") ? { text: "yes", finishReason: "content_filter" } : "";
  });
  const { workspace, write, folder, signer } = place;
  await place.fill(2);
  const { url, origin } = await consoleIn(place);
  const { page, faults, inspect } = await watchedPage(browser, origin);
  const sheet = await browser.newPage();

  async function add(dataset: string, cases: string, answers: string, more = "", check = "exact") {
    await importCases(workspace, { dataset, file: await write("../cases.csv", cases), check });
    const plan = `datasets/${dataset}/plan.yaml`;
    await write(plan, `${await readFile(join(place.root, plan), "utf8")}council: none\n${more}`);
    const file = await write("../runs.csv", answers);
    const families = new Map(["a", "b"].map((name) => [name, `${name}-family`]));
    await importRuns(workspace, { dataset, file, wide: answers.startsWith("case,a"), families });
    return checkpointsOf({ ...place, signer: { ...signer, note: "Checked twice." } }, dataset);
  }
  async function approved(...made: Parameters<typeof add>) {
    await (await add(...made)).pass({ kind: "plan" });
  }
  async function report(dataset: string, options: HtmlOptions = {}) {
    const file = join(folder, `${dataset}.html`);
    await writeHtmlReport(workspace, dataset, file, { provisional: true, ...options });
    await sheet.setContent(await readFile(file, "utf8"));
    return sheet.locator("main").innerText();
  }
  /** The text of the console's page, and that of the report. Neither may be wider than a phone. */
  async function both(dataset: string) {
    await page.goto(`${url}#/d/${dataset}/results`);
    await page.reload();
    await page.getByRole("heading", { name: "What these results rest on" }).waitFor();
    await inspect(`results-${dataset}`);
    const texts = [await page.locator("main").innerText(), await report(dataset)];
    for (const one of [page, sheet]) {
      await one.setViewportSize({ width: 375, height: 700 });
      expect(await one.evaluate("document.documentElement.scrollWidth")).toBe(375);
      await one.setViewportSize({ width: 1280, height: 800 });
    }
    return texts;
  }

  const three = "id,input,expected\n1,One?,yes\n2,Two?,yes\n3,Three?,yes\n";
  await approved("gap", three, "case,a,b\n1,yes,yes\n2,no,yes\n3,no,\n");
  for (const text of await both("gap")) {
    expect(text).toContain(
      "No winner can be named yet. b lacks 1 run, and will pass at least 66.7%",
    );
    expect(text).toContain("b is incomplete, and is not ranked: it lacks 1 of its 3 planned runs.");
    expect(text).toContain("(incomplete) b");
    expect(text).not.toMatch(/None scores higher|ranks first|at least 1 round/);
  }

  await write("judges/strict.yaml", "models: [local]\n");
  await approved("unread", three, "case,a,b\n1,so,so\n2,so,so\n3,so,so\n", "", "judge");
  for (const text of await both("unread")) {
    expect(text).toContain("No variant is ranked");
    expect(text).toContain("a is incomplete: the judge has given no verdict on 3 of its runs.");
    expect(text).not.toContain("0.0%");
  }

  await approved("mistyped", WEAKNESSES, GUESSES, 'heldBack: ["1222"]\n');
  for (const text of await both("mistyped")) {
    expect(text).toContain('heldBack names a case that does not exist: "1222"');
    expect(text).not.toContain("CWE-");
  }
  expect(await report("mistyped", { example: ["122"] })).not.toContain("CWE-");
  await page.goto(`${url}#/d/mistyped/runs`);
  await page.getByText('does not exist: "1222"').waitFor();

  await approved("held", WEAKNESSES, GUESSES, 'heldBack: ["122"]\n');
  const [overview, full] = await both("held");
  expect(overview).toContain("2 held back");
  expect(full).toMatch(/Open disputes[^]*8: .*CWE-122/i);
  expect(full).not.toMatch(/CWE-787|withheld/i);
  await expect(report("held", { public: true, example: ["7"] })).rejects.toThrow("the same task");

  const scored = await add(
    "severity",
    `id,input,expected\n1,One?,${HIGH}\n2,Two?,${LOWER}\n`,
    `case,variant,output,costUsd\n1,a,${HIGH},0\n2,a,${HIGH},0\n1,b,${HIGH},0\n2,b,${LOWER},0\n`,
    "",
    "cvss",
  );
  await scored.pin();
  for (const text of await both("severity")) {
    // 9.8 for 7.5 on one case of two.
    expect(text).toMatch(/Other measures[^]*mad[^]*1\.1500/);
    expect(text).toMatch(new RegExp(`Signed by\\s+${signer.name}[^]*Notes\\s+Checked twice`));
    expect(text).toContain("Every cost that is known is zero");
  }
  for (const one of [page, sheet])
    expect(await one.getByRole("img", { name: "Cost against pass rate" }).count()).toBe(0);

  for (const text of await both("quiz")) {
    expect(text).toMatch(/pass\^1\s+pass\^2\s+pass@2\s+ann\s+25\.0%\s+25\.0%\s+25\.0%/);
    expect(text).toMatch(
      /Refusals[^]*4 ×\s+The reply ended[^]*Breakdowns[^]*4 ×\s+The model's reply/,
    );
  }
  for (const one of [page, sheet])
    expect(await one.getByRole("img", { name: "Cost against pass rate" }).count()).toBe(1);
  expect(faults).toEqual([]);
});
