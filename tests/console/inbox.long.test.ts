import { rm } from "node:fs/promises";
import { expect, test } from "vitest";
import { datasetStatus } from "../../core/pipeline/certifying.ts";
import { addSigner } from "../../core/pipeline/setup.ts";
import { runningQuiz } from "../running/runs/running-quiz.ts";
import { launchChromium } from "../support/chromium.ts";
import { addRemote } from "../support/remote.ts";
import { MAINTAINER } from "../support/workspace.ts";
import { consoleIn } from "./support.ts";
import { watchedPage } from "./watched-page.ts";

const WIDE = { width: 1280, height: 800 };
const NARROW = { width: 720, height: 800 };
const PHONE = { width: 390, height: 700 };

/** A maintainer and an auditor, each at a console of their own, over four cases and two models. */
async function twoPeople(skip: () => never) {
  const browser = await launchChromium("The inbox", skip);
  const quiz = await runningQuiz();
  const auditor = await quiz.newSigner("auditor@example.com");
  const publicKeyFile = `${auditor.keyFile}.pub`;
  await addSigner(quiz.workspace, { name: auditor.name, publicKeyFile, role: "auditor" });

  async function seat(role: string, signer = quiz.signer) {
    const served = await consoleIn({ ...quiz, signer });
    const { page, faults, inspect } = await watchedPage(browser, served.origin);
    await page.setViewportSize(WIDE);
    const text = () => page.getByRole("main").innerText();
    return {
      ...{ page, faults, inspect, text, call: served.call },
      visit: (path: string) => page.goto(`${served.url}#${path}`),
      sees: (it: string | RegExp) => page.getByText(it).first().waitFor(),
      button: (name: string) => page.getByRole("button", { name, exact: true }),
      link: (name: string) => page.getByRole("main").getByRole("link", { name }).first(),
      /** At both widths, the view is accessible, fits the window and names no flag or command. */
      async check(view: string) {
        for (const size of [NARROW, WIDE]) {
          await page.setViewportSize(size);
          await inspect(`${role}-${view}-${size.width}`);
          expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(size.width);
        }
        expect(await text()).not.toMatch(/\s--[a-z]|groundseal (start|certify|approve|status)/);
      },
    };
  }
  return { quiz, mine: await seat("maintainer"), theirs: await seat("auditor", auditor) };
}

type People = Awaited<ReturnType<typeof twoPeople>>;

async function refusalLeadsToThePlan({ mine }: People) {
  await mine.visit("/d/quiz/checkpoint/certify?environment=south");
  await mine.sees("It cannot be signed yet");
  await mine.check("unapproved");
  await mine.link("Read the plan").click();
  await mine.sees("Approving starts the work");
  await mine.check("plan");
}

async function runsAreSeenAndCancelled({ quiz, mine, theirs }: People) {
  quiz.server.script = ({ index }) => (index < 2 ? "yes" : { fail: "hang" });
  await quiz.pass({ kind: "plan" });
  const command = quiz.cli("start", "quiz", "--json");

  await theirs.visit("/");
  await theirs.sees("Started outside this console");
  await expect.poll(() => quiz.server.requests.length, { timeout: 60_000 }).toBe(8);
  await expect.poll(async () => (await quiz.counted()).length, { timeout: 60_000 }).toBe(2);
  await theirs.check("running");
  expect(await theirs.text()).not.toMatch(/Start the pipeline|Cancel runs/);
  await expect(theirs.call("POST /api/cancel", { dataset: "quiz" })).rejects.toThrow("maintainer");

  await mine.visit("/d/quiz");
  await mine.sees("Started outside this console");
  await mine.check("running");
  await mine.button("Cancel runs of quiz").click();
  await mine.button("Cancel the runs").click();
  expect((await command).json.error.code).toBe("interrupted");
  expect(await quiz.counted()).toHaveLength(2);

  await theirs.sees("Resume the pipeline");
  expect(await theirs.button("Run quiz").count()).toBe(0);
  await mine.sees("Resume the pipeline");
  await mine.check("cancelled");

  // The console's own work is cancelled too, and that is no failure.
  await mine.button("Run quiz").click();
  await expect.poll(() => quiz.server.requests.length, { timeout: 60_000 }).toBe(8 + 6);
  await mine.button("Cancel runs of quiz").click();
  expect(await mine.text()).not.toContain("outside this console");
  await mine.button("Cancel the runs").click();
  await mine.button("Run quiz").waitFor();
  expect(await mine.text()).not.toContain("The pipeline stopped");

  quiz.server.script = ({ user }) => (user.includes("Second") ? "no" : "yes");
  await mine.button("Run quiz").click();
  await mine.sees("Certify north");
  await mine.sees("Certify south");
  expect([quiz.server.requests.length, (await quiz.counted()).length]).toEqual([8 + 6 + 6, 8]);
}

async function troubleStaysInItsEnvironment({ quiz, mine, theirs }: People) {
  const broken = await quiz.write("datasets/quiz/south/cases/broken.yaml", "id: [");
  await mine.visit("/");
  await mine.sees("Correct the files of south");
  await mine.link("Certify north").waitFor();
  await mine.check("invalid");
  await mine.visit("/d/quiz/disputes");
  await mine.sees("The disputes of south are left out");
  await mine.check("left-out");

  await mine.visit("/d/quiz/checkpoint/certify?environment=south");
  await mine.sees("First correct datasets/quiz/south/cases/broken.yaml");
  expect(await mine.page.locator(".checkpoint-signature").innerText()).not.toContain("north");
  await mine.check("blocked");

  await mine.visit("/d/quiz/checkpoint/certify?environment=north");
  await mine.button("Reject…").click();
  await mine.page.keyboard.insertText("The second question is ambiguous.");
  await mine.button("Sign the rejection").click();
  await theirs.sees(`${MAINTAINER}: The second question is ambiguous.`);
  await theirs.check("rejected");
  await theirs.link("Answer the rejection of north").click();
  await theirs.sees("Only a maintainer can sign here.");
  await theirs.check("certificate");

  await mine.visit("/");
  await mine.link("Answer the rejection of north").click();
  await mine.button("Certify").click();
  await mine.link("Next checkpoint").waitFor();

  // However slowly the inbox is read again, it does not ask for what was just signed.
  let meanwhile: string | undefined;
  await mine.page.route("**/api/inbox?*", async (route) => {
    await mine.page.getByRole("heading", { name: "Inbox" }).waitFor();
    meanwhile ??= await mine.text();
    await route.continue();
  });
  await mine.visit("/");
  await mine.sees("Correct the files of south");
  await expect.poll(() => meanwhile, { timeout: 30_000 }).toMatch(/^Inbox/);
  expect(meanwhile).not.toContain("Answer the rejection");
  await mine.page.unrouteAll({ behavior: "wait" });

  await rm(broken);
  await mine.visit("/d/quiz/checkpoint/push");
  await mine.page.locator(".checkpoint-signature").getByText("Certify south").waitFor();
  await mine.check("uncertified");
  await quiz.pass({ kind: "certificate", environment: "south" });
}

async function refusedPushIsRetried({ quiz, mine, theirs }: People) {
  const origin = await addRemote(quiz);
  await origin.onReceive("echo Pushes are frozen until Monday.; exit 1");
  await mine.page.reload();
  await mine.button("Pin and push").click();
  await mine.sees("remote: Pushes are frozen until Monday.");
  await expect
    .poll(() => mine.button("Retry the push").isEnabled(), { timeout: 60_000 })
    .toBe(true);
  expect(await mine.text()).not.toMatch(/changed while|out of date|objects:/);
  expect(await mine.page.getByRole("alert").count()).toBe(1);
  await mine.check("push-failed");

  // Another console knows of it too, so it is not merely in this one's memory.
  await theirs.visit("/");
  await theirs.sees("Pushes are frozen until Monday.");
  await theirs.check("push-failed");
  await mine.visit("/");
  await mine.page.reload();
  await mine.link("Retry the push").click();
  await mine.sees("remote: Pushes are frozen until Monday.");

  await origin.accept();
  await mine.button("Retry the push").click();
  await mine.link("See the results").waitFor();
  expect(await mine.page.getByRole("alert").count()).toBe(0);
  expect(await origin.tags()).toBe("quiz/v1");
  expect((await datasetStatus(quiz.workspace, "quiz")).awaitsPush).toBe(false);
}

async function phoneHasTheWholeWidth({ mine }: People) {
  const { page } = mine;
  const views = page.getByRole("navigation", { name: "Views" });
  await page.setViewportSize(PHONE);
  await mine.visit("/");
  expect(await page.getByRole("main").boundingBox()).toMatchObject({ x: 0, width: PHONE.width });
  await mine.inspect("phone");
  await mine.button("Menu").click();
  await mine.inspect("phone-menu");
  await views.getByRole("link", { name: "Pipeline" }).click();
  await views.waitFor({ state: "hidden" });
  await mine.sees("Pin and push");
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.width);

  await page.setViewportSize({ ...PHONE, height: 400 });
  await mine.link("south").scrollIntoViewIfNeeded();
  const scrolled = () => page.evaluate<number>("scrollY");
  const position = await scrolled();
  expect(position).toBeGreaterThan(100);
  await mine.link("south").click();
  await mine.sees("Since its last certificate");
  expect(await scrolled()).toBe(0);
  await page.goBack();
  await expect.poll(scrolled, { timeout: 30_000 }).toBe(position);
}

test("a maintainer and an auditor see what is so, from the plan to a refused push", async ({
  skip,
}) => {
  const people = await twoPeople(skip);
  await refusalLeadsToThePlan(people);
  await runsAreSeenAndCancelled(people);
  await troubleStaysInItsEnvironment(people);
  await refusedPushIsRetried(people);
  await phoneHasTheWholeWidth(people);
  expect([...people.mine.faults, ...people.theirs.faults]).toEqual([]);
});
