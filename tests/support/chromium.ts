import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")])
  .find((file) => existsSync(file));

/** It closes when the test ends, unless it is shared. Where there is none, the test is skipped. */
export async function launchChromium(subject: string, skip: () => never, { shared = false } = {}) {
  if (!executablePath) {
    console.warn(`${subject} was not opened in a browser: chromium is not on the PATH.`);
    skip();
  }
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
  });
  if (!shared) onTestFinished(() => browser.close());
  return browser;
}
