import type { Browser, BrowserContext, Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeEach, expect, test } from "vitest";
import { parse } from "yaml";
import { readRecords } from "../../core/base/records/statements.ts";
import { spotCheck } from "../../core/pipeline/reviewing.ts";
import { addSigner } from "../../core/pipeline/signers/signers-file.ts";
import { CASES_FILE } from "../audit/disputes/audited-quiz.ts";
import { jsonLines } from "../environments/evidence-workspace.ts";
import { EVENTS, GOOD, LABELS, where } from "../grading/detections/detection-lab.ts";
import { exactCase } from "../grading/graded-dataset.ts";
import { sharedQuiz } from "../pipeline/resolving/disputed-quiz.ts";
import { launchChromium } from "../support/chromium.ts";
import { consoleIn, type TestConsole } from "./support.ts";
import { watchedPage } from "./watched-page.ts";

const SOURCE = "https://example.com/advisory";
const sources = [SOURCE];
const SOUND = Array.from({ length: 6 }, (_, index) => `sound-${index}`);
const all = (output: string) => ({ a: output, b: output, c: output });

/** One run fails its first criterion, but the dispute is about the second, which all fail. */
const TWO_CRITERIA = {
  id: "two",
  task: { input: "Which verdict, and how many logons?" },
  truth: {
    criteria: [
      { id: "verdict", check: "exact", field: "verdict", expected: "benign" },
      { id: "logons", check: "number", field: "logons", expected: "3" },
    ],
  },
};
const reply = (verdict: string) => JSON.stringify({ verdict, logons: 4 });

const quiz = sharedQuiz(
  [...["first", "second", "third", ...SOUND].map((id) => exactCase(id, "yes")), TWO_CRITERIA],
  {
    ...Object.fromEntries(["first", "second", "third"].map((id) => [id, all("no")])),
    ...Object.fromEntries(SOUND.map((id) => [id, all("yes")])),
    two: { a: reply("benign"), b: reply("benign"), c: reply("malicious") },
  },
);

const hunting = sharedQuiz(
  [
    {
      id: "hunt",
      task: { input: "Detect the dump." },
      truth: { criteria: [{ check: "detection", attacks: ["dump"], reference: GOOD }] },
    },
  ],
  { hunt: { a: where("id IN (3, 7)"), b: GOOD } },
  {
    "environment.yaml":
      "clock: 2024-03-02T00:00:00Z\ntables: { events: { files: [evidence/*], id: id } }",
    "evidence/events.ndjson": jsonLines(...EVENTS),
    "hidden/labels.csv": LABELS,
  },
);

let browser: Browser | undefined;
let context: BrowserContext | undefined;
let served: TestConsole | undefined;
let place: Awaited<ReturnType<typeof quiz>>;
let tabs: Awaited<ReturnType<typeof watchedPage>>[] = [];

beforeEach(async ({ skip }) => {
  browser ??= await launchChromium("The disputes page", skip, { shared: true });
  place = await quiz();
  served ??= await consoleIn(place, { shared: true });
  context = await browser.newContext({ reducedMotion: "reduce", timezoneId: "UTC" });
  tabs = [];
});
afterEach(async () => {
  await context?.close();
  expect(tabs.flatMap(({ faults }) => faults)).toEqual([]);
});
afterAll(async () => {
  await browser?.close();
  await served?.close();
});

async function newTab(query: string, { origin, url } = served!) {
  const watched = await watchedPage(context!, origin);
  const { page } = watched;
  tabs.push(watched);
  page.on("dialog", (dialog) => void dialog.accept());
  await page.setViewportSize({ width: 1280, height: 800 });
  const visit = (to: string) => page.goto(`${url.split("#")[0]}#/d/quiz/disputes?${to}`);
  await visit(query);
  const decision = page.getByRole("region", { name: "Your decision" });
  const field = (name: string) => decision.getByRole("textbox", { name, exact: true });
  const button = (name: string | RegExp) => page.getByRole("button", { name });
  const reading = (id: string) => page.getByRole("article", { name: `Case ${id}` });
  return {
    ...watched,
    ...{ visit, decision, field, button, reading },
    rows: page.getByRole("navigation", { name: /^Disputes, / }).getByRole("listitem"),
    sees: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    async write(action: string, reason: string) {
      await decision.getByRole("button", { name: new RegExp(`^${action} .$`) }).click();
      await field("Reason").fill(reason);
    },
    sign: () => button(/^Sign( and next)? (Ctrl|⌘)/).click(),
  };
}

async function signed() {
  const { statements } = await readRecords(place.workspace, "quiz");
  return statements.flatMap((one) => (one.kind === "resolution" ? one.resolutions : []));
}

/** Inside the window, and neither covered nor scrolled out of its box. */
async function expectInView(locator: Locator) {
  await locator.waitFor();
  const isShown = await locator.evaluate((element: any) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) =>
      element.contains(element.ownerDocument.elementFromPoint((left + right) / 2, y)),
    );
  });
  expect(isShown, await locator.innerText()).toBe(true);
}

async function atBothWidths(page: Page, check: (width: number) => Promise<void>) {
  for (const width of [720, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    await check(width);
  }
}

test("two tabs keep their own drafts of one case, and a draft outlives its tab", async () => {
  const mine = await newTab("case=first");
  await mine.write("Keep", "Written in the first tab.");
  const other = await newTab("case=first");
  await other.write("Keep", "Written in the second tab.");
  await other.sign();
  await other.sees("Signed first");

  await mine.sees("your draft is kept");
  await mine.page.reload();
  expect(await mine.field("Reason").inputValue()).toBe("Written in the first tab.");
  await expectInView(mine.button("I have read it"));
  await mine.inspect("overtaken");
  await mine.page.goto("about:blank");
  await mine.page.close();

  const later = await newTab("case=first");
  expect(await later.field("Reason").inputValue()).toBe("Written in the first tab.");
  expect(await signed()).toMatchObject([{ reason: "Written in the second tab." }]);
});

test("signatures that wait are all signed after a reload, and each only once", async () => {
  const tab = await newTab("case=first");
  // The server signs the first, but the page never hears of it.
  const { promise: isSigned, resolve } = deferred();
  await tab.page.route("**/api/disputes/resolve", (route) => route.fetch().then(resolve), {
    times: 1,
  });
  for (const id of ["first", "second", "third"]) {
    await tab.visit(`case=${id}`);
    await tab.reading(id).waitFor();
    await tab.write("Keep", `The source agrees on ${id}.`);
    await tab.sign();
  }
  await tab.sees("Signing first and 2 more");
  await isSigned;
  await place.resolve([{ case: "second", action: "keep", reason: "From a terminal." }]);
  await tab.page.reload();

  await tab.sees("Signed third");
  expect((await signed()).map(({ reason }) => reason).sort()).toEqual([
    "From a terminal.",
    "The source agrees on first.",
    "The source agrees on third.",
  ]);
  expect(await tab.page.getByText(/was not signed/).allInnerTexts()).toEqual([
    "second was not signed. Your draft is kept.",
  ]);

  // The refusal follows the person to other pages, and through another reload.
  await tab.page.getByRole("link", { name: "Runs" }).first().click();
  await tab.page.reload();
  await tab.page.getByRole("link", { name: "Go back to it" }).click();
  expect(await tab.field("Reason").inputValue()).toBe("The source agrees on second.");
});

test("the next tab names the signatures that a closed tab left, until they are signed", async () => {
  const closed = await newTab("case=first");
  await closed.page.route("**/api/disputes/resolve", () => undefined);
  for (const id of ["first", "second"]) {
    await closed.visit(`case=${id}`);
    await closed.reading(id).waitFor();
    await closed.write("Keep", `The source agrees on ${id}.`);
    await closed.sign();
  }
  await closed.sees("Signing first and 1 more");
  expect(await closed.page.getByText("Another tab").count()).toBe(0);
  await closed.page.close();

  const next = await newTab("case=third");
  await next.sees("Another tab did not finish signing first and 1 more case");
  await atBothWidths(next.page, (width) => next.inspect(`left-unsigned-${width}`));
  // The first may have reached the server as its tab closed. The second never left.
  await next.button("Dismiss").click();
  await next.page.getByRole("link", { name: "Runs" }).first().click();
  await next.page.getByRole("heading", { name: "Runs", exact: true }).waitFor();
  await next.sees(/^Another tab did not finish signing second$/);
  await next.page.getByRole("link", { name: "Go back to it" }).click();
  await next.reading("second").waitFor();
  await next.sign();
  await next.sees("Signed second");
  expect(await next.page.getByText("Another tab").count()).toBe(0);
  expect((await signed()).map(({ reason }) => reason)).toContain("The source agrees on second.");
});

function deferred() {
  let resolve = (): void => undefined;
  const promise = new Promise<void>((done) => (resolve = () => done()));
  return { promise, resolve };
}

test("Revise opens the disputed criterion as a form, with its errors and flips in view", async () => {
  const tab = await newTab("case=two");
  const { page, decision } = tab;
  await tab.write("Revise", "The logs round it.");
  expect(await decision.getByRole("combobox", { name: "Criterion" }).inputValue()).toBe("logons");
  expect(await tab.field("Key").inputValue()).toBe("3");
  await tab.sees("It needs a change");

  await tab.field("Largest difference that passes").fill("some");
  await atBothWidths(page, async (width) => {
    await expectInView(decision.getByRole("alert"));
    await tab.inspect(`revise-error-${width}`);
  });
  expect(await decision.getByRole("alert").innerText()).toMatch(
    /^[^{]*“Largest difference that passes”[^{]*$/,
  );

  await tab.field("Largest difference that passes").fill("1");
  await tab.field("Sources").fill(SOURCE);
  await atBothWidths(page, async (width) => {
    await expectInView(decision.getByText("2 runs: failed → passed"));
    await expectInView(tab.button(/^Sign and next/));
    await tab.inspect(`revise-${width}`);
  });

  await tab.button("Edit every setting as YAML").click();
  const yaml = tab.field("The criterion, as YAML");
  expect(parse(await yaml.inputValue())).toMatchObject({ id: "logons", tolerance: 1 });
  await yaml.fill(`${await yaml.inputValue()}description: Within one.\n`);
  await tab.sees("Now: Within one.");
  await expectInView(decision.getByText("2 runs: failed → passed"));
  await tab.sign();
  await tab.sees("Signed two · 2 flips");
  expect(parse(await place.read(CASES_FILE)).at(-1).truth.criteria).toEqual([
    TWO_CRITERIA.truth.criteria[0],
    { ...TWO_CRITERIA.truth.criteria[1], tolerance: 1, description: "Within one." },
  ]);
});

test("a waiting event is found from the queue, and its label's flips are in view", async () => {
  const hunt = await hunting();
  const tab = await newTab("", await consoleIn(hunt));
  await tab.page.getByRole("link", { name: "Label those of hunt" }).click();
  await tab.reading("hunt").waitFor();
  await spotCheck(hunt.workspace, "quiz", { signer: hunt.signer });
  await tab.sees("0 of 1 drawn case decided");
  await tab.write("Label an event", "A backup tool.");
  await tab.decision.getByRole("combobox", { name: "Event id" }).fill("7");
  await tab.decision.getByRole("combobox", { name: "Label", exact: true }).fill("benign");
  await atBothWidths(tab.page, async (width) => {
    await expectInView(tab.decision.getByText("1 run: unsettled → failed"));
    await expectInView(tab.decision.getByText("Case hunt was drawn for a spot check"));
    await tab.inspect(`label-${width}`);
  });
  await tab.sign();
  await tab.sees("Signed hunt · 1 flip");
});

test("an answer that was accepted by mistake is taken back as the page advises", async () => {
  const before = await place.read(CASES_FILE);
  await place.resolve([
    { case: "first", action: "also-accept", value: "no", reason: "Oops.", sources },
  ]);
  const tab = await newTab("case=first");
  await tab.write("Correct", "Only yes is right.");
  await tab.field("New key").fill("yes");
  const advice = await tab.decision.getByRole("alert").innerText();
  expect(advice).toContain("Choose “Undo”");
  expect(advice).not.toMatch(/keep|--/i);

  await tab.write("Undo", "That was a slip.");
  await expectInView(tab.decision.getByText("3 runs: passed → failed"));
  await tab.inspect("undo");
  await tab.sign();
  await tab.sees("Signed first · 3 flips");
  expect(await place.read(CASES_FILE)).toBe(before);
  expect(await tab.reading("first").innerText()).toMatch(/That was a slip[^]*Undone[^]*Oops/);
});

test("a dropped case shows its revision in sentences, and comes back by Undo", async () => {
  const value = "{ check: contains, expected: no }";
  await place.resolve([{ case: "first", action: "revise", value, reason: "Looser.", sources }]);
  const revised = await place.read(CASES_FILE);
  await place.resolve([{ case: "first", action: "drop", reason: "Unclear.", sources }]);
  const tab = await newTab("case=first");
  await tab.sees("This case was dropped");
  const shown = await tab.reading("first").innerText();
  expect(shown).toMatch(/Was: .* must be exactly “yes”.*\nNow: .* must contain “no”/);
  expect(shown).not.toContain("{");
  await tab.inspect("dropped");

  await tab.write("Undo", "It is clear after all.");
  await tab.sign();
  await tab.sees("Question first");
  expect(await place.read(CASES_FILE)).toBe(revised);
});

test("signed cases show the action, the person and the date, and are listed by time", async () => {
  await place.resolve([{ case: "third", action: "drop", reason: "Unclear.", sources }]);
  await place.resolve([
    { case: "first", action: "keep", reason: "Right.", decidedBy: "Analyst 7" },
  ]);
  await place.resolve([
    { case: "second", action: "correct", value: "no", reason: "Wrong.", sources },
  ]);
  await place.resolve([{ case: "sound-0", action: "keep", reason: "Read in passing." }]);
  const tab = await newTab("state=resolved");
  const ids = () => tab.rows.locator("strong").allInnerTexts();
  await expect.poll(ids, { timeout: 60_000 }).toEqual(["second", "first", "third"]);
  const [corrected, kept] = await tab.rows.allInnerTexts();
  expect(corrected).toContain(`Corrected by ${place.signer.name}`);
  expect(kept).toMatch(/Kept by Analyst 7\s+\d+ \w+ \d{4}, \d\d:\d\d/);
  await atBothWidths(tab.page, (width) => tab.inspect(`resolved-${width}`));

  await tab.page.getByRole("combobox", { name: "State" }).selectOption("Every signed case");
  await tab.page.getByRole("combobox", { name: "Order" }).selectOption("Oldest first");
  await expect.poll(ids, { timeout: 60_000 }).toEqual(["third", "first", "second", "sound-0"]);
});

test("a spot check is drawn and decided, with a warning before a drawn case changes", async () => {
  const disputed = ["first", "second", "third", "two"];
  await place.resolve(disputed.map((id) => ({ case: id, action: "keep", reason: "Right." })));
  const tab = await newTab("");
  await tab.button("Spot check…").click();
  await tab.page.getByRole("spinbutton", { name: "Cases to draw" }).fill("2");
  await tab.sees("This draws 2 of the 6 cases");
  await tab.inspect("draw");
  await tab.button("Sign the draw").click();
  await tab.sees("0 of 2 drawn cases decided");
  await tab.sees("2 undecided and counted as wrong");
  await expect.poll(() => tab.rows.count(), { timeout: 60_000 }).toBe(2);
  const [kept, corrected] = await tab.rows.locator("strong").allInnerTexts();

  await tab.reading(kept!).waitFor();
  await tab.write("Keep", "The source agrees.");
  await tab.sign();
  await tab.sees("1 of 2 drawn cases decided");
  await tab.reading(corrected!).waitFor();
  await tab.write("Correct", "The source says no.");
  await tab.field("New key").fill("no");
  await tab.field("Sources").fill(SOURCE);
  await atBothWidths(tab.page, async (width) => {
    await expectInView(
      tab.decision.getByText(/was drawn for a spot check, and will count as found/),
    );
    await tab.inspect(`drawn-${width}`);
  });
  await tab.sign();
  await tab.sees("2 of 2 drawn cases decided");
  // With 5 of 6 wrong, a draw of 2 finds only one a third of the time, so all 4 unread may be.
  await tab.sees(/At most 40% .* 2 drawn at random, 1 found wrong and corrected/);

  await tab.visit("kind=spot-check&state=all");
  await expect.poll(() => tab.rows.count(), { timeout: 60_000 }).toBe(2);
  await tab.visit(`case=${corrected}`);
  await tab.reading(corrected!).waitFor();
  await tab.write("Undo", "That was the wrong source.");
  await tab.sees("will still count as found wrong after this undo");
});

test("a second signer supplies the seed of a draw", async () => {
  const signer = await place.newSigner("auditor@example.com");
  const publicKeyFile = `${signer.keyFile}.pub`;
  await addSigner(place.workspace, { name: signer.name, publicKeyFile, role: "auditor" });
  await spotCheck(place.workspace, "quiz", { signer, size: 3, seedFrom: place.signer.name });
  const tab = await newTab("");
  await tab.sees(`A draw waits for its seed from ${place.signer.name}`);
  await tab.button("Spot check…").click();
  await tab.sees("Your seed completes auditor@example.com’s draw of 3 of the 10 cases");
  await tab.button("Sign the seed").click();
  await tab.sees("0 of 3 drawn cases decided");
});
