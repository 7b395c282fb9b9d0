import { Option, type Command } from "commander";
import { GroundsealError } from "../../core/base/errors.ts";
import type { PredictedFlip } from "../../schemas/prediction.ts";
import { examples, workspaceAction } from "../action.ts";

interface Options {
  variant?: string;
  round?: string;
  from?: string;
  to?: string;
  file?: string;
  none?: boolean;
  withdraw?: boolean;
  reason?: string;
}

const NARROWING = ["variant", "round", "from", "to"];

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
    .addHelpText(
      "after",
      examples(
        "predict triage lsass-dump --variant alpha --to failed",
        "predict triage --file flips.csv",
        'predict triage --none --reason "Only the wording changes."',
      ),
    )
    .action(
      workspaceAction<Options>(
        async ({ workspace, args: [dataset = "", ...cases], options, terminal }) => {
          const flips = await flipsOf(cases, options);
          const { predict, withdrawPrediction } =
            await import("../../core/grading/predictions/predict.ts");
          const { gradingProgress } = await import("../views/grading.ts");
          const { showPrediction } = await import("../views/prediction.ts");
          if (options.withdraw) {
            const withdrawn = await withdrawPrediction(workspace, dataset);
            return { json: withdrawn, text: () => `Prediction ${withdrawn.number} is withdrawn.` };
          }
          const prediction = await predict(workspace, dataset, flips, {
            reason: options.reason,
            onProgress: gradingProgress(terminal),
          });
          return { json: prediction, text: () => showPrediction(prediction) };
        },
      ),
    );
}

async function flipsOf(cases: readonly string[], options: Options): Promise<PredictedFlip[]> {
  const { file, none, withdraw } = options;
  if ([cases[0], file, none, withdraw].filter((given) => given !== undefined).length !== 1) {
    const hint = "Give one of: the ids of cases, --file FILE, --none or --withdraw.";
    throw new GroundsealError("usage", "A prediction says which results should flip.", hint);
  }
  const { parseFlip, readFlips } = await import("../../core/grading/predictions/read-flips.ts");
  if (file !== undefined) return readFlips(file);
  return cases.map((id) => parseFlip((part) => (part === "case" ? id : options[part])));
}
