import type { ResultRow } from "../../../../schemas/export.ts";
import type { VariantResult } from "../../../../schemas/report.ts";
import { plural, sum } from "../../../base/values.ts";
import { unjudgedCaution } from "../../scores/figures.ts";
import { characterReference, printable, reasonOf, titleOf, type Summary } from "./format.ts";

const TEXT_LENGTH = 4000;
const ELEMENTS = { failed: "failure", unsettled: "error", skipped: "skipped" } as const;

/** A test for each run, with its variant as the class. An incomplete variant gets an error. */
export async function* junit(
  summary: Summary,
  rows: AsyncIterable<ResultRow>,
): AsyncGenerator<string> {
  const incomplete = summary.variants.filter(({ complete }) => !complete);
  const total = (field: "runs" | keyof typeof ELEMENTS): number =>
    sum(summary.variants.map((variant) => variant[field]));
  const totals = {
    name: titleOf(summary),
    tests: total("runs") + incomplete.length,
    failures: total("failed"),
    errors: total("unsettled") + incomplete.length,
  };
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites${attributes(totals)}>\n`;
  yield `  <testsuite${attributes({ ...totals, skipped: total("skipped") })}>\n`;
  yield properties(summary);
  let heldBack = 0;
  for await (const row of rows) {
    const { run } = row;
    yield testCase(row, run ? `${run.case} (round ${run.round})` : `held-back run ${++heldBack}`);
  }
  yield* incomplete.map(missingRuns);
  yield "  </testsuite>\n</testsuites>\n";
}

function properties({ hash, provisional, judge, variants }: Summary): string {
  const notIsolated = variants.filter(({ isolation }) => isolation === "none").map((it) => it.name);
  const listed = Object.entries({
    datasetHash: hash,
    provisional,
    judgePin: judge?.pin ?? "none",
    ...(notIsolated.length > 0 && { notIsolated: notIsolated.join(", ") }),
  })
    .map(([name, value]) => `      <property${attributes({ name, value: String(value) })}/>\n`)
    .join("");
  return `    <properties>\n${listed}    </properties>\n`;
}

function testCase({ variant, verdict, run }: ResultRow, name: string): string {
  const start = `    <testcase${attributes({ classname: variant, name, time: (run?.seconds ?? 0).toFixed(3) })}`;
  if (verdict === "passed") return `${start}/>\n`;
  const element = ELEMENTS[verdict];
  const message = reasonOf(run?.grades ?? []) || verdict;
  return `${start}><${element}${attributes({ message })}>${xmlText(run?.output ?? "")}</${element}></testcase>\n`;
}

function missingRuns({ name, missing, unjudged }: VariantResult): string {
  const message = [
    missing > 0 && `${plural(missing, "run is", "runs are")} missing.`,
    unjudgedCaution({ name, unjudged }),
  ]
    .filter(Boolean)
    .join(" ");
  return `    <testcase${attributes({ classname: name, name: "has every planned run" })}><error${attributes({ message })}/></testcase>\n`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(
      ([name, value]) =>
        ` ${name}="${xmlText(String(value)).replace(/[\n\t]/g, characterReference)}"`,
    )
    .join("");
}

export function xmlText(text: string): string {
  return printable(text, TEXT_LENGTH).replace(/[&<>"]/g, characterReference);
}
