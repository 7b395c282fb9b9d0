import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { showReview } from "../../cli/views/review.ts";
import { git } from "../../core/base/git/run-git.ts";
import { readRecords } from "../../core/base/records/statements.ts";
import type { Workspace } from "../../core/base/workspace.ts";
import {
  currentFacts,
  describeSample,
  prepareReview,
  situationOf,
} from "../../core/pipeline/certifying.ts";
import { copyExample, EXAMPLE, WRONG_KEY } from "../../core/pipeline/setup/example.ts";
import { datasetStatus } from "../../core/pipeline/standing/status.ts";
import { launchChromium } from "../support/chromium.ts";
import { JARGON } from "../support/jargon.ts";
import { consoleIn } from "./support.ts";
import { watchedPage } from "./watched-page.ts";

const WAIVER = "A fifth family is not to be had.";

/** The example's Windows alerts, under a gate that its four families cannot meet. */
async function smallExample() {
  const root = await mkdtemp(join(tmpdir(), "groundseal-browser-"));
  const example = await copyExample(root);
  onTestFinished(async () => {
    await example.workspace.close();
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  });
  const file = (path: string) => join(root, "datasets", EXAMPLE, path);
  async function edit(path: string, change: (content: any) => unknown) {
    await writeFile(file(path), stringify(change(parse(await readFile(file(path), "utf8")))));
  }
  for (const path of ["aws", "kubernetes", "windows/cases/rules.yaml"])
    await rm(file(path), { recursive: true });
  await edit("plan.yaml", (plan) => ({
    ...plan,
    environments: ["windows"],
    gates: { families: 5 },
  }));
  await edit("windows/cases/alerts.yaml", (cases) => cases.slice(0, 3));
  return { ...example, root, edit };
}

/** The tasks ask for a reply in JSON, and are shown as they are written. */
const TASK_FORMAT = /\{"verdict": [^}\n]*/g;

async function certificateScreen(workspace: Workspace) {
  const situation = situationOf(await currentFacts(workspace, EXAMPLE));
  const request = { environment: "windows", waive: ["audit" as const], reason: WAIVER };
  const review = await prepareReview(workspace, situation, { kind: "certificate", ...request });
  const { sample } = situation.audits.get("windows")!.audit;
  return showReview(review, await describeSample(workspace, situation.dataset, sample));
}

test("the example goes from plan to pin through the page alone", async ({ skip }) => {
  const browser = await launchChromium("The console", skip);
  const example = await smallExample();
  const { url, origin } = await consoleIn(example);
  const { page, faults, inspect } = await watchedPage(browser, origin);
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const follow = (name: string | RegExp) => page.getByRole("link", { name }).first().click();
  const sees = (text: string | RegExp) => page.getByText(text).first().waitFor();
  const open = (name: string) =>
    page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();
  const signed = async () => (await readRecords(example.workspace, EXAMPLE)).statements;

  await page.goto(url);
  await sees("Approve the plan");
  await inspect("inbox");

  // A file changes between the click and the server's answer.
  await open("Checkpoints");
  await sees("Approving starts the work: 12 runs");
  await inspect("plan");
  await page.route(
    "**/api/approve-plan",
    async (route) => {
      await example.edit("windows/cases/alerts.yaml", (cases) => {
        cases[0].task.input = cases[0].task.input.replace("Investigate", "Search");
        return cases;
      });
      await route.continue();
    },
    { times: 1 },
  );
  const answered = page.waitForResponse("**/api/approve-plan");
  await button("Approve the plan").click();
  expect((await (await answered).json()).error.code).toBe("unexpected-hash");
  await sees("The files changed while this page was open");
  const change = page.getByRole("listitem").filter({ hasText: WRONG_KEY.case });
  expect(await change.locator("del").textContent()).toBe("Investigate ");
  expect(await change.locator("ins").textContent()).toBe("Search ");
  expect(await button("Approve the plan").isDisabled()).toBe(true);
  expect(await signed()).toEqual([]);
  await inspect("refusal");

  await button("Show the new state").click();
  await button("Approve the plan").click();
  await follow("Follow the work");
  await sees("Resolve 1 dispute");
  await inspect("pipeline");

  // The dispute is resolved by keyboard, with a reload halfway through the reason.
  await open("Disputes");
  await page.getByRole("region", { name: "Your decision" }).waitFor();
  const [begun, rest] = [WRONG_KEY.reason.slice(0, 20), WRONG_KEY.reason.slice(20)];
  const { keyboard } = page;
  await keyboard.press("c");
  await keyboard.insertText("malicious");
  await keyboard.press("Tab");
  await keyboard.insertText(begun);
  await page.reload();
  expect(await page.getByRole("textbox", { name: "Reason" }).inputValue()).toBe(begun);
  for (const key of ["c", "Tab", "End"]) await keyboard.press(key);
  await keyboard.insertText(rest);
  await keyboard.press("Tab");
  await keyboard.insertText(WRONG_KEY.sources![0]!);
  await sees("failed → passed");
  await inspect("dispute");
  await keyboard.press("Control+Enter");
  await sees(`Signed ${WRONG_KEY.case}`);

  await open("Checkpoints");
  await button("Reject…").click();
  await keyboard.insertText("Too few families.");
  await inspect("rejection");
  await button("Sign the rejection").click();
  await sees(`Rejected by ${example.signer.name}`);

  await page.getByRole("checkbox", { name: "Waive the audit gate" }).check();
  expect(await button("Waive and certify").isDisabled()).toBe(true);
  await page.getByRole("textbox", { name: "Reason for the waiver" }).fill(WAIVER);
  await inspect("certificate");
  const certificate = await certificateScreen(example.workspace);
  for (const shown of [certificate, await page.getByRole("main").innerText()]) {
    expect(shown).toMatch(/The run must find “u\d+”[^]*The reply must cite[^]*EventID \d+/);
    expect(shown.replace(TASK_FORMAT, "")).not.toMatch(JARGON);
  }
  await button("Waive and certify").click();
  await follow("Next checkpoint");

  await sees("There is none, so nothing is pushed");
  await sees(WAIVER);
  await button("Another branch or remote…").click();
  await keyboard.insertText("review");
  await keyboard.press("Enter");
  await page.getByText("review", { exact: true }).waitFor();
  await inspect("push");
  const shownHash = await page.locator(".checkpoint-signature .hash").textContent();
  await button("Pin and commit").click();
  await follow("See the results");
  await sees("Pinned version 1");
  await inspect("results");

  await open("Runs");
  await page.getByRole("heading", { name: "Runs", level: 1 }).waitFor();
  await inspect("runs");
  await follow(WRONG_KEY.case);
  await sees("Transcript");
  await inspect("run");

  expect(await datasetStatus(example.workspace, EXAMPLE)).toMatchObject({
    stage: "pinned",
    awaitsPush: false,
    newestPin: { version: 1, hash: shownHash },
  });
  expect(await git(example.root, ["branch", "--contains", "triage/v1"])).toContain("review");
  expect((await signed()).find(({ kind }) => kind === "certificate")).toMatchObject({
    waivers: [{ gate: "audit", reason: WAIVER }],
    resolutions: [{ case: WRONG_KEY.case, value: "malicious", reason: WRONG_KEY.reason }],
  });

  // An edit after the pin is set against the certificate.
  await example.edit("windows/cases/alerts.yaml", (cases) => {
    cases[0].truth.criteria[0].expected = "undecidable";
    return cases;
  });
  await open("Checkpoints");
  await page.getByRole("navigation", { name: "Checkpoints" }).getByText("Certify windows").click();
  await sees("It cannot be signed yet");
  expect(await page.locator("del, ins").allTextContents()).toEqual([
    "“malicious”, ",
    "“undecidable”, ",
  ]);
  await inspect("void-certificate");

  expect(faults).toEqual([]);
});
