import { expect, test } from "vitest";
import { heatRows } from "../../../core/results/html/charts/heat-map.ts";
import { renderPage } from "../../../core/results/html/page.ts";
import { pageContent } from "./page-content.ts";

test("the public form drops the truth, reasons, disputes and case ids that the full form shows", () => {
  const full = renderPage(pageContent());
  const open = renderPage({ ...pageContent(), isPublic: true });
  for (const field of [
    "key",
    "reason",
    "criterion",
    "dispute",
    "waiver",
    "note",
    "why costly",
    "case 1",
  ]) {
    expect(full).toContain(`[${field}]`);
    expect(open).not.toContain(`[${field}]`);
  }
  for (const field of ["example", "task", "output", "signer", "judge"])
    expect(open).toContain(`[${field}]`);
});

test("a held-back case is not named, even by another case's grade", () => {
  const content = pageContent();
  content.examples[0]!.runs[0]!.grades[0]!.reason = "It repeats [case 0].";
  const page = renderPage(content);
  expect(page).toContain("1 held back");
  expect(page).not.toContain("[case 0]");
});

test("provisional results, ties and unknown cost are marked", () => {
  const page = renderPage(pageContent());
  expect(page).toContain("Provisional results");
  expect(page).toContain("cannot separate it from 1 other variant");
  expect(page).toContain("<td>unknown</td>");
});

test("an incomplete variant shows no pass rate", () => {
  const content = pageContent({ variants: 1 });
  expect(renderPage(content)).toContain("90.0%");
  Object.assign(content.report.variants[0]!, { rank: null, complete: false });
  expect(renderPage(content)).not.toContain("90.0%");
});

test("disputes on held-back cases are counted under the open disputes", () => {
  const content = pageContent();
  content.report.heldBack.disputes = 2;
  expect(renderPage(content)).toContain("Not listed: 2 disputes on held-back cases.");
});

test("2,500 cases and 20 variants make a page below 250 kB", () => {
  expect(Buffer.byteLength(renderPage(pageContent({ cases: 2500, variants: 20 })))).toBeLessThan(
    250_000,
  );
});

test("a large heat map names the hardest cases and groups all the others", () => {
  const cases = Array.from({ length: 100 }, (_, index) => ({
    case: `c${index}`,
    isHeldBack: false,
    byVariant: new Map([["v", { passed: 100 - index, scored: 100 }]]),
  }));
  const rows = heatRows(cases, ["v", "absent"], { namesCases: true });
  expect(rows[0]).toEqual({ label: "c99", rates: [0.01, null] });
  expect(rows[30]).toEqual({
    label: "The next 4 cases",
    isGroup: true,
    rates: [expect.closeTo(0.325), null],
  });
  expect(rows.at(-1)?.label).toBe("The next 2 cases");
  const unnamed = heatRows(cases, ["v"], { namesCases: false }).map(({ label }) => label);
  expect([0, 1, 10, 22].map((at) => unnamed[at])).toEqual([
    "Hardest",
    "2nd hardest",
    "11th hardest",
    "23rd hardest",
  ]);
});
