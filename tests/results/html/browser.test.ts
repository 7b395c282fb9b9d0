import { expect, test } from "vitest";
import { renderPage } from "../../../core/results/html/page.ts";
import { launchChromium } from "../../support/chromium.ts";
import { pageContent } from "./page-content.ts";

const HOSTILE = `"'></title></pre></svg><script>alert(1)</script><img src=x>&lt;`;

test("hostile text in every field stays text in Chromium", async ({ skip }) => {
  const browser = await launchChromium("The HTML report", skip);
  const texts = new Set<string>();
  const text = (field: string) => {
    texts.add(field + HOSTILE);
    return field + HOSTILE;
  };
  const content = pageContent({ text });
  content.examples[0]!.task += "W".repeat(1000);

  const page = await browser.newPage({ viewport: { width: 375, height: 700 } });
  const events: string[] = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  await page.setContent(renderPage(content));

  const shown = await page.textContent("body");
  texts.delete(`case 0${HOSTILE}`);
  expect([...texts].filter((one) => !shown?.includes(one))).toEqual([]);
  expect(await page.title()).toBe(`dataset${HOSTILE}: provisional results`);
  expect(await page.locator("script, img").count()).toBe(0);
  expect(await page.locator("svg").count()).toBe(7);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(375);
  expect(events).toEqual([]);

  const paper = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await paper()).toBe("rgb(18, 23, 29)");
  await page.emulateMedia({ media: "print" });
  expect(await paper()).toBe("rgb(255, 255, 255)");

  await page.addScriptTag({ content: "window.ran = true" }).catch(() => undefined);
  expect(await page.evaluate("window.ran")).toBeUndefined();
});
