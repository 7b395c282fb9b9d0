import { expect, test } from "vitest";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { checkpointsOf } from "../support/checkpoints.ts";
import { launchChromium } from "../support/chromium.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { storeRuns } from "./stored-runs.ts";
import { consoleIn } from "./support.ts";
import { watchedPage } from "./watched-page.ts";

const dataset = "quiz";
const criteria = [
  { id: "pick", check: "choice", choices: ["A", "B"], abstain: "X", expected: "A" },
  { id: "proof", check: "contains", expected: "Proof", layer: "evidence" },
];
const RIGHT = "Proof.\nAnswer: A";
const IDS = ["q1", "q12", "q2", "secret"];
const CHAT = [
  { role: "user", content: "Task q1" },
  { role: "assistant", content: "Which account?" },
  { role: "user", content: "The one in Oslo." },
  { role: "assistant", content: RIGHT },
  { role: "user", content: "Thanks, goodbye." },
];

const linesOf = (ids: string[], edited?: string) =>
  ids
    .map((id) => ({
      id,
      task: { input: `Task ${id}${id === edited ? "?" : ""}` },
      truth: { criteria },
    }))
    .map((one) => JSON.stringify(one))
    .join("\n");

test(
  "the Runs pages account for every run, at every width",
  { tags: ["long"] },
  async ({ skip }) => {
    const browser = await launchChromium("The console's runs", skip);
    const place = await temporaryWorkspace();
    const { workspace, write } = place;
    const writeCases = (text: string) => write("datasets/quiz/e/cases/all.jsonl", text);
    await write(
      "datasets/quiz/plan.yaml",
      "goal: g\nenvironments: [e]\ncouncil: none\nrounds: 1\nheldBack: [secret]\n",
    );
    await writeCases(linesOf(IDS));
    await storeRuns(workspace, dataset, {
      alpha: { q1: [RIGHT, "A"], q12: ["hm", "fault"], q2: ["B", "B", "X"], secret: ["hm"] },
      beta: { q1: ["refusal"], q12: [RIGHT], q2: ["B", "timeout"], secret: [RIGHT] },
    });
    const chat = JSON.stringify({ case: "q1", variant: "chat", messages: CHAT });
    await importRuns(workspace, { dataset, file: await write("../chat.jsonl", chat) });
    const { pass, audit } = checkpointsOf(place);
    await pass({ kind: "plan" });
    await audit();

    const { url, origin } = await consoleIn(place);
    const { page, faults, inspect } = await watchedPage(browser, origin);
    const main = page.getByRole("main");
    const rows = page.locator(".run-table tbody tr");
    const sees = (text: string | RegExp) => main.getByText(text).first().waitFor();
    async function visit(address: string) {
      await page.goto("about:blank");
      await page.goto(`${url}${address.startsWith("#") ? address : `#/d/quiz${address}`}`);
    }

    // Each count that is a link opens as many runs, or says how many of them are held back.
    const counted = new Map<string, number>();
    for (const [view, last] of [
      ["/results", /q12/],
      ["/disputes?case=q2", "Truth and answers"],
      ["", "Audited runs"],
      ["/checkpoint/certify?environment=e", "Fewest rounds"],
    ] as const) {
      await visit(view);
      await sees(last);
      const before = counted.size;
      for (const link of await main.locator('a[href*="/runs?"]').all()) {
        const [text, title] = [await link.innerText(), await link.getAttribute("title")];
        const isRate = await link.evaluate((node: any) => node.closest(".shaded") !== null);
        const count = isRate
          ? /of (\d+) passed/.exec(title ?? "")
          : /(?:^|×)(\d+)(?: ×| runs?)?$/.exec(text);
        if (count) counted.set((await link.getAttribute("href"))!, Number(count[1]));
      }
      expect(counted.size, view).toBeGreaterThan(before);
    }
    for (const [address, count] of counted) {
      await visit(address);
      const account = await page.locator(".run-account").innerText();
      const heldBack = Number(/(\d+) on held-back/.exec(account)?.[1] ?? 0);
      expect([parseInt(account), (await rows.count()) + heldBack], address).toEqual([count, count]);
    }

    await visit("/runs?variant=alpha&only=unparsed");
    await sees(/1 listed here, and 1 on held-back cases/);
    expect(await main.innerText()).not.toContain("secret");
    await visit("/runs?variant=alpha&by=layer&value=answer&verdict=passed");
    await sees("another layer: proof");
    expect(await rows.count()).toBe(2);

    // No column is squeezed away, and only the list itself may scroll sideways.
    await visit("/runs");
    await rows.first().waitFor();
    for (const width of [375, 720, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      await inspect(`runs-${width}`);
      const boxes = await Promise.all(
        (await rows.first().locator("th, td").all()).map((cell) => cell.boundingBox()),
      );
      expect(Math.min(...boxes.map((box) => box!.width))).toBeGreaterThan(30);
      expect(boxes[3]!.x + boxes[3]!.width, "The verdict is in view.").toBeLessThanOrEqual(width);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(
        width,
      );
    }

    // `j` steps over the run that is set beside.
    await rows.first().getByRole("link").click();
    await page.getByLabel("Compare with").selectOption({ label: "alpha, round 2: failed" });
    await sees("Differs");
    await page.keyboard.press("j");
    await main.getByRole("heading", { name: "beta" }).waitFor();
    expect(await page.locator(".run-column > header h2").allInnerTexts()).toEqual([
      "beta",
      "alpha",
    ]);

    await visit("/runs?variant=chat");
    await rows.first().getByRole("link").click();
    await sees("Thanks, goodbye.");
    expect(await page.locator(".steps > li").allInnerTexts()).toEqual(
      CHAT.map(({ content }) => expect.stringContaining(content)),
    );
    await sees("tokens unknown");
    expect(await main.innerText()).not.toMatch(/\b0 tokens|0\.00/);
    await inspect("conversation");

    const waive = ["disputes" as const, "rounds" as const];
    await pass({ kind: "certificate", environment: "e", waive, reason: "Known." });
    await pass({ kind: "pin" });
    await writeCases(linesOf(IDS.slice(1), "q2"));
    for (const view of ["/results", "/runs?case=q2"]) {
      await visit(view);
      await sees("differ from pinned version 1 (a file in e/cases/ was changed)");
    }
    await sees("The runs here are stale");
    await sees("5 stale runs, made before the task changed");
    await inspect("stale");
    await visit("/runs?case=q1");
    await sees("4 stale runs, made before the case was dropped");
    await storeRuns(workspace, dataset, { beta: {} }, 2);
    await visit("/runs?variant=beta");
    await sees("4 stale runs, made before the variant changed");

    expect(faults).toEqual([]);
  },
);
