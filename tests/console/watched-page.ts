import { join } from "node:path";
import axe from "axe-core";
import type { Browser, BrowserContext } from "playwright-core";

/** A page that notes whatever the console must never do. Those of one context are its tabs. */
export async function watchedPage(browser: Browser | BrowserContext, origin: string) {
  const page = await browser.newPage({
    viewport: { width: 1360, height: 900 },
    reducedMotion: "reduce",
  });
  page.setDefaultTimeout(120_000);
  const faults: string[] = [];
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== origin) faults.push(`request to ${request.url()}`);
  });
  page.on("pageerror", (error) => faults.push(`uncaught ${error.message}`));
  await page.exposeFunction("noteFault", (fault: string) => faults.push(fault));
  await page.addInitScript(`addEventListener("securitypolicyviolation", (event) =>
    noteFault("policy: " + event.violatedDirective + " " + event.blockedURI))`);

  /** Runs axe in light and dark. With CONSOLE_SCREENSHOTS set to a folder, it saves pictures too. */
  async function inspect(view: string) {
    await page.getByRole("status", { name: "Loading" }).first().waitFor({ state: "detached" });
    if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate<axe.AxeResults>(
        `axe.run({ preload: false, resultTypes: ["violations"] }).then(({ violations }) => ({ violations }))`,
      );
      for (const { id, impact, nodes } of violations) {
        if (impact === "serious" || impact === "critical")
          faults.push(`${view}, ${colorScheme}: ${id} at ${nodes[0]?.html}`);
      }
      const folder = process.env.CONSOLE_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `${view}-${colorScheme}.png`) });
    }
  }
  return { page, faults, inspect };
}
