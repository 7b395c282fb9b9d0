import { describeSetAside, type JudgeReview } from "../../core/grading/judges.ts";
import { dollars, plural } from "../../core/base/values.ts";
import { shortHash } from "../../core/base/data.ts";
import type {
  Agreement,
  Figures,
  JudgeCertified,
  JudgeTest,
  RunLabelled,
} from "../../schemas/judge-test.ts";
import { firstFew, indent, lines, oneLine, paragraphs, percent, table } from "../layout.ts";

const MISTAKES = { pass: "false pass", fail: "false fail", unsettled: "unsettled" };

export function showJudgeTest(test: JudgeTest): string {
  const source = test.pin === null ? "saved verdicts" : `pin ${shortHash(test.pin)}`;
  const figures = [...agreementRows(test), ["time", timeOf(test)], ["cost", costOf(test)]];
  return paragraphs(
    lines(
      `${test.judge} (${source}) on ${plural(test.examples, "example")}`,
      indent(table(figures)),
    ),
    test.kinds.length > 0 && showKinds(test.kinds),
    showMistakes(test.mistakes),
    lines(showDuplicates(test), showFreshness(test)),
  );
}

export function showJudgeReview(review: JudgeReview): string {
  const { judge, agreement, limits, datasets } = review;
  const { labelledPass, labelledFail, examples } = agreement;
  const source = datasets.length > 0 ? datasets.join(", ") : "the defaults";
  const rightPasses = labelledPass - agreement.falseFails;
  return lines(
    `Certify the judge ${judge.name}`,
    indent(
      table([
        ["pin", judge.pin],
        ["seats", judge.seats.map(({ id }) => id).join(", ")],
        [
          "fresh examples",
          `${examples}: ${labelledFail} labelled fail, ${labelledPass} labelled pass`,
        ],
        ...agreementRows(agreement),
        [
          "limits",
          `${percent(limits.maxFalsePassRate)} and ${plural(limits.minExamples, "example")}, from ${source}`,
        ],
        ...describeSetAside(review).map((cause) => ["not counted", cause]),
      ]),
    ),
    (rightPasses === 0 || (agreement.kappa ?? 0) <= 0) &&
      "Warning: nothing here shows that it tells good answers from bad. A judge that never passes has no false pass.",
  );
}

export function showCertified({ judge, pin, record }: JudgeCertified): string {
  return lines(
    `Certified the judge ${judge} at pin ${shortHash(pin)}. Any change to the judge voids this.`,
    `\`groundseal approve push\` commits ${record}, or commit its folder yourself.`,
  );
}

export function showLabelled({ id, label, was, file, examples }: RunLabelled): string {
  return lines(
    `Labelled ${id} ${label}${was === null || was === label ? "" : `, in place of ${was}`}.`,
    `${file} holds ${plural(examples, "example")}. Use it with \`groundseal judge test JUDGE ${file}\`.`,
  );
}

function agreementRows(agreement: Agreement): string[][] {
  const { falsePasses, labelledFail, falsePassRate, falsePassBound } = agreement;
  const { falseFails, labelledPass, falseFailRate } = agreement;
  const share = (rate: number | null): string => (rate === null ? "" : ` (${percent(rate)})`);
  const bound = `at most ${percent(falsePassBound)} with 95% confidence`;
  return [
    [
      "false passes",
      `${falsePasses} of ${labelledFail} labelled fail${share(falsePassRate)}, ${bound}`,
    ],
    ["false fails", `${falseFails} of ${labelledPass} labelled pass${share(falseFailRate)}`],
    ["unsettled", String(agreement.unsettled)],
    ["kappa", kappaOf(agreement)],
  ];
}

function showKinds(kinds: JudgeTest["kinds"]): string {
  const header = [
    "kind",
    "false passes",
    "at most",
    "false fails",
    "unsettled",
    "kappa",
    "time",
    "cost",
  ];
  const rows = kinds.map((kind) => [
    oneLine(kind.kind, 40),
    `${kind.falsePasses} of ${kind.labelledFail}`,
    percent(kind.falsePassBound),
    `${kind.falseFails} of ${kind.labelledPass}`,
    kind.unsettled,
    kappaOf(kind),
    timeOf(kind),
    costOf(kind),
  ]);
  return table([header, ...rows], [1, 2, 3, 5, 6, 7]);
}

function showMistakes(mistakes: JudgeTest["mistakes"]): string {
  const rows = mistakes.map(({ id, verdict, reason = "" }) =>
    `${MISTAKES[verdict].padEnd(10)}  ${oneLine(id, 60)}  ${oneLine(reason, 80)}`.trimEnd(),
  );
  return lines(...firstFew(rows, 10));
}

function showDuplicates({ duplicates, pin }: JudgeTest): string | false {
  const effect = pin === null ? "counted, so the bound is too narrow" : "left out";
  return duplicates > 0 && `Rows that repeat an earlier example are ${effect}: ${duplicates}.`;
}

function showFreshness({ pin, fresh, examples }: JudgeTest): string {
  if (pin === null) return "Saved verdicts cannot certify a judge.";
  return fresh === examples
    ? "These examples count towards a certificate until the judge changes."
    : `Towards a certificate, ${fresh} of these count. The rest are model-labelled, relabelled or were used for tuning.`;
}

function kappaOf({ kappa }: Agreement): string {
  return kappa?.toFixed(2) ?? "none";
}

function timeOf({ seconds }: Figures): string {
  return seconds === null ? "unknown" : `${seconds.toFixed(1)} s`;
}

function costOf({ costUsd }: Figures): string {
  return costUsd === null ? "unknown" : dollars(costUsd);
}
