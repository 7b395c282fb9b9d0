import type { ResultRow } from "../../../../schemas/export.ts";
import type { VariantResult } from "../../../../schemas/report.ts";
import { gateName, remoteCaution } from "../../../dataset/wording.ts";
import { percent, range } from "../../scores/figures.ts";
import { unknownIdsCautions } from "../../scores/discretion.ts";
import { describeRounds, findingOf, incompleteCautions } from "../../scores/finding.ts";
import { describeBound } from "../../scores/lead-wording.ts";
import { otherTriesCautions } from "../../scores/other-tries.ts";
import { plural } from "../../../base/values.ts";
import {
  answerOf,
  characterReference,
  printable,
  reasonOf,
  titleOf,
  type Summary,
} from "./format.ts";

/** Few and short enough for a comment on a pull request. */
const RUNS_LISTED = 25;
const CELL_LENGTH = 120;

export async function* markdown(
  summary: Summary,
  rows: AsyncIterable<ResultRow>,
): AsyncGenerator<string> {
  yield `## Results of ${literal(titleOf(summary))}\n\n`;
  if (summary.provisional)
    yield "> **Provisional.** The files are not pinned, or the judge's verdicts are in doubt.\n\n";
  yield `${findingOf(summary, literal)}\n\n`;
  yield table(
    ["Rank", "Variant", "Pass rate", "95% interval", "Passed", "Failed", "Unsettled", "Missing"],
    summary.variants.map(standing),
  );
  yield `\n${provenance(summary)
    .map((line) => `- ${line}\n`)
    .join("")}`;
  yield* notPassed(rows);
}

function standing(variant: VariantResult): string[] {
  const { rank, name, isolation, passRate, interval, passed, failed, unsettled, missing } = variant;
  return [
    String(rank ?? "–"),
    `${literal(name)}${isolation === "none" ? " (no sandbox)" : ""}`,
    ...(!variant.complete
      ? ["incomplete", "–"]
      : passRate === null
        ? ["–", "–"]
        : [percent(passRate), range(interval)]),
    ...[passed, failed, unsettled, missing].map(String),
  ];
}

function provenance(summary: Summary): string[] {
  const { hash, pin, judge, wrongTruths } = summary;
  return [
    `${describeRounds(summary)} The dataset's hash is ${literal(hash)}.`,
    ...incompleteCautions(summary, literal),
    ...otherTriesCautions(summary.variants, literal),
    ...unknownIdsCautions(summary.heldBack.unknownIds, literal),
    describeBound(wrongTruths),
    ...(pin ? [`Signed by ${pin.signers.map(literal).join(", ")}`] : []),
    ...(pin?.fingerprints ?? []).map((it) =>
      remoteCaution({
        ...it,
        environment: literal(it.environment),
        omitted: it.omitted?.map(literal),
      }),
    ),
    ...(pin?.notes ?? []).map((note) => `Note: ${literal(note)}`),
    ...(pin?.waivers ?? []).map(
      ({ gate, environment, reason }) =>
        `Waived ${gateName(gate)} in ${literal(environment)}: ${literal(reason)}`,
    ),
    ...(judge ? [`Judge ${literal(judge.name)}, pin ${literal(judge.pin ?? "unknown")}`] : []),
  ];
}

async function* notPassed(rows: AsyncIterable<ResultRow>): AsyncGenerator<string> {
  const listed: string[][] = [];
  let [total, heldBack] = [0, 0];
  for await (const { variant, verdict, run } of rows) {
    if (!run) heldBack += 1;
    else if ((verdict === "failed" || verdict === "unsettled") && ++total <= RUNS_LISTED) {
      const texts = [answerOf(run.grades) || run.output, reasonOf(run.grades)];
      listed.push([
        literal(run.case),
        literal(variant),
        String(run.round),
        verdict,
        ...texts.map(literal),
      ]);
    }
  }
  if (heldBack > 0) yield `- ${plural(heldBack, "run")} of held-back cases: counted, not listed\n`;
  if (total === 0) return;
  const share = total > RUNS_LISTED ? ` (the first ${RUNS_LISTED})` : "";
  yield `\n<details>\n<summary>${plural(total, "run")} did not pass${share}</summary>\n\n`;
  yield table(["Case", "Variant", "Round", "Verdict", "Answer", "Reason"], listed);
  yield "\n</details>\n";
}

function table(heading: string[], rows: string[][]): string {
  return [heading, heading.map(() => "---"), ...rows]
    .map((row) => `| ${row.join(" | ")} |\n`)
    .join("");
}

/** Inside <code>, a forge makes no link of a URL, and notifies nobody of an @name. */
export function literal(text: string): string {
  const line = printable(text, CELL_LENGTH).replace(/\s+/g, " ").trim();
  return line && `<code>${line.replace(/[\\`*_[\]<>&|~$@:]/g, characterReference)}</code>`;
}
