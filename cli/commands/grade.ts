import { InvalidArgumentError, Option, type Command } from "commander";
import type { Floor } from "../../schemas/comparison.ts";
import {
  encodingOption,
  examples,
  lazily,
  positiveInteger,
  repeatable,
  withTrustOptions,
  sheetOption,
} from "../definition.ts";

const NARROWING = ["variant", "round", "from", "to"];

export function addVerify(program: Command): void {
  withTrustOptions(program.command("verify"))
    .description("check every byte and signature of a pinned dataset")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .option("--offline", "leave evidence in remote services unchecked")
    .addHelpText(
      "after",
      examples(
        "verify triage",
        "verify triage@v2",
        "verify triage --expect 3f5a… --signers ~/trusted-signers",
      ),
    )
    .action(lazily(() => import("../actions/verify.ts")));
}

export function addPredict(program: Command): void {
  const alone = (flags: string, description: string): Option =>
    new Option(flags, description).conflicts(NARROWING);
  program
    .command("predict")
    .description("record which results a change should flip; the next regrade checks it")
    .argument("<dataset>")
    .argument("[cases...]", "the ids of the cases in which a result should flip")
    .option("--variant <name>", "only this variant's")
    .option("--round <number>", "only this round's")
    .option("--from <verdict>", "the verdict before: passed, failed, unsettled or skipped")
    .option("--to <verdict>", "the verdict after")
    .addOption(alone("--file <file>", "many at once: rows of case, variant, round, from, to"))
    .addOption(alone("--none", "nothing should flip"))
    .addOption(alone("--withdraw", "take back the open prediction"))
    .option("--reason <text>", "what you are about to change, for the record")
    .addOption(encodingOption())
    .addOption(sheetOption())
    .addHelpText(
      "after",
      examples(
        "predict triage lsass-dump --variant alpha --to failed",
        "predict triage --file flips.csv",
        'predict triage --none --reason "Only the wording changes."',
      ),
    )
    .action(lazily(() => import("../actions/predict.ts")));
}

export function addGrade(program: Command): void {
  withTrustOptions(program.command("grade"))
    .description("verify a dataset, then grade the runs that lack a grade")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .option("--provisional", "accept files that are not pinned; the plan must be approved")
    .option("--fresh", "recompute the code checks' stored grades; no judge is asked again")
    .addHelpText("after", examples("grade triage", "grade triage --provisional", "grade triage@v2"))
    .action(lazily(() => import("../actions/grade.ts")));
}

export function addReport(program: Command): void {
  withTrustOptions(program.command("report"))
    .description("verify a dataset, then show each variant's pass rate")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .option("--provisional", "accept files that are not pinned; the plan must be approved")
    .option("--splits", "also show rates by environment, type, tier, defect class and layer")
    .option("--volume <runs>", "project cost and time to this many runs", positiveInteger)
    .option("--html <file>", "also write the results as one self-contained page")
    .option("--public", "with --html: leave out the truth, and all cases but the examples")
    .option("--example <case>", "with --html: show runs of this case; repeatable", repeatable)
    .addHelpText(
      "after",
      examples(
        "report triage",
        "report triage --provisional",
        "report triage --splits --volume 10000",
        "report triage --html triage.html",
        "report triage@v2 --json",
      ),
    )
    .action(
      lazily(({ html }) =>
        html !== undefined ? import("../actions/report-html.ts") : import("../actions/report.ts"),
      ),
    );
}

export function addCompare(program: Command): void {
  withTrustOptions(program.command("compare"))
    .description("show whether one variant does better than another")
    .argument("<dataset>", "its name, or NAME@vN for a pinned version")
    .argument("<baseline>", "a variant, or NAME@HASH for an earlier state of one")
    .argument("[candidate]", "the variant to set against it")
    .option("--provisional", "accept files that are not pinned; the plan must be approved")
    .option("--versions <versions...>", "show how one variant's score moved between two versions")
    .addHelpText(
      "after",
      examples(
        "compare triage hasty careful",
        "compare triage careful@3fa9 careful",
        "compare triage careful --versions v1 v2",
      ),
    )
    .action(lazily(() => import("../actions/compare.ts")));
}

export function addGate(program: Command): void {
  withTrustOptions(program.command("gate"))
    .description("decide whether a variant may be released; exits 0 only if so")
    .argument("<dataset>", "its name, or NAME@vN; it must be pinned")
    .argument("<variant>")
    .option("--baseline <variant>", "what it must be no worse than; NAME@HASH is an earlier state")
    .option(
      "--margin <share>",
      "the fall in pass rate to tolerate, such as 0.02 (default: 0)",
      share,
    )
    .option("--floor <k=rate>", "the lowest pass^k to accept; repeatable", addFloor)
    .addHelpText(
      "after",
      examples(
        "gate triage careful --baseline hasty",
        "gate triage careful --baseline careful@3fa9 --margin 0.02",
        "gate triage careful --floor 10=0.9 --signers /etc/groundseal/allowed_signers",
      ),
    )
    .action(lazily(() => import("../actions/gate.ts")));
}

function share(text: string): number {
  const [, digits, percentSign] = /^(\d+|\d*\.\d+)(%?)$/.exec(text) ?? [];
  const value = Number(digits) / (percentSign ? 100 : 1);
  if (value <= 1) return value;
  throw new InvalidArgumentError("It takes a share from 0 to 1, such as 0.05 or 5%.");
}

function addFloor(text: string, earlier: Floor[] = []): Floor[] {
  const [, k, rate] = /^(\d+)=(.+)$/.exec(text) ?? [];
  if (k === undefined || rate === undefined)
    throw new InvalidArgumentError("Write it as K=RATE: 3=0.9 asks for a pass^3 of 90% or more.");
  return [...earlier, { k: positiveInteger(k), rate: share(rate) }];
}
