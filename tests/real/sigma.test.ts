import { readdir, readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { sharedHunt } from "../environments/sigma/hunt.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

const hunt = sharedHunt();

test.skipIf(!hasSharedData)("each SigmaHQ rule matches its own events and few others", async () => {
  const lines = (await readFile(sharedData("sigma/events.ndjson"), "utf8")).trim().split("\n");
  const events = lines.map((line) => JSON.parse(line));
  const matches = await hunt(events);
  const files = await readdir(sharedData("sigma/rules"));
  expect(files).toHaveLength(134);
  for (const file of files) {
    const places = await matches(await readFile(sharedData(`sigma/rules/${file}`), "utf8"));
    const pairs = places.map((place) => events[place]._pair);
    expect(pairs).toContain(file.replace(/\.yml$/, ""));
    expect(pairs.length, file).toBeLessThan(events.length / 10);
  }
});
