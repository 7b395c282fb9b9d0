import { text } from "node:stream/consumers";
import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { formatOfFile } from "../../../core/results/exporting/export-results.ts";
import { csvCell } from "../../../core/results/exporting/formats/csv.ts";
import { jsonLine } from "../../../core/base/system/json.ts";
import { junit, xmlText } from "../../../core/results/exporting/formats/junit.ts";
import { literal } from "../../../core/results/exporting/formats/markdown.ts";

describe("a CSV cell", () => {
  test.each(["=1+1", "+1", "-1+A1", "@SUM(A1)", "＝1", "007", "1e5", "3-4", "1.10", "'x"])(
    "keeps %s as text",
    (cell) => expect(csvCell(cell)).toBe(`'${cell}`),
  );

  test("guards a formula behind spaces, and quotes separators", () => {
    expect(csvCell(' =A1,"b"')).toBe(`"' =A1,""b"""`);
  });

  test("leaves ordinary text and numbers alone", () => {
    expect(["n1", "42", "0", 0.5, undefined].map(csvCell)).toEqual(["n1", "42", "0", "0.5", ""]);
  });

  test("fits in a spreadsheet even when its characters are spelled out", () => {
    expect(csvCell("\0".repeat(40_000)).length).toBeLessThan(32_767);
  });
});

test("XML holds no markup or forbidden character of an agent's", () => {
  expect(xmlText("<a>&\0\x1b\ud83d\uffff😀")).toBe(
    "&#60;a&#62;&#38;\\u0000\\u001b\\ud83d\\uffff😀",
  );
});

test("Markdown holds no cell break, tag, link or mention of an agent's", () => {
  expect(literal("a|b\n</code>[x](y) @all")).toBe(
    "<code>a&#124;b &#60;/code&#62;&#91;x&#93;(y) &#64;all</code>",
  );
});

test("a JSON line escapes what a terminal would obey", () => {
  expect(jsonLine("\x9b\u2028")).toBe('"\\u009b\\u2028"');
});

test("JUnit does not look green when a variant lacks runs", async () => {
  const variants = [{ name: "alpha", runs: 0, failed: 0, unsettled: 0, skipped: 0, missing: 2 }];
  const summary: any = { dataset: "quiz", hash: "h", provisional: true, variants };
  const xml = await text(junit(summary, Readable.from([])));
  expect(xml).toContain('name="quiz (provisional)" tests="1" failures="0" errors="1"');
  expect(xml).toContain('<error message="2 runs are missing."/>');
});

test("the format follows from a file's ending", () => {
  expect(["a.CSV", "a.md", "a.xml"].map(formatOfFile)).toEqual(["csv", "markdown", "junit"]);
  expect(() => formatOfFile("a.xlsx")).toThrow("names no format");
});
