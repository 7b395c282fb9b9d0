import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { lines, readText } from "./read-log.ts";

const RUN = { messages: [{ role: "user", content: "Why?" }] };
const START = lines(RUN, RUN);

test("a log that unpacks out of all measure is refused", async () => {
  const blank = gzipSync(`${" ".repeat(2 ** 23)}\n`);
  const flood = Buffer.concat([gzipSync(START), ...Array(33).fill(blank)]);
  await expect(readText(flood)).rejects.toThrow("more than 500 times its size");
});

test("a record of more than 256 MiB is refused", async () => {
  const endless = Buffer.alloc(2 ** 28 + 2 ** 10, " ").fill(START, 0, START.length);
  await expect(readText(endless, 2 ** 18)).rejects.toThrow("log:3 holds a record of more than");
});
