import { GroundsealError } from "../../core/base/errors.ts";
import { parseFlip, predict, readFlips, withdrawPrediction } from "../../core/grading/grades.ts";
import type { PredictedFlip } from "../../schemas/prediction.ts";
import { gradingProgress } from "../views/grading.ts";
import { showPrediction } from "../views/prediction.ts";
import { workspaceAction } from "../workspace-action.ts";
import type { ReadOptions } from "../../core/base/reading.ts";

interface Options extends ReadOptions {
  variant?: string;
  round?: string;
  from?: string;
  to?: string;
  file?: string;
  none?: boolean;
  withdraw?: boolean;
  reason?: string;
}

export default workspaceAction<Options>(
  async ({ workspace, args: [dataset = "", ...cases], options, terminal, onNote }) => {
    const flips = await flipsOf(cases, { ...options, onNote });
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
);

async function flipsOf(cases: readonly string[], options: Options): Promise<PredictedFlip[]> {
  const { file, none, withdraw } = options;
  if ([cases[0], file, none, withdraw].filter((given) => given !== undefined).length !== 1) {
    const hint = "Give one of: the ids of cases, --file FILE, --none or --withdraw.";
    throw new GroundsealError("usage", "A prediction says which results should flip.", hint);
  }
  if (file !== undefined) return readFlips(file, options);
  return cases.map((id) => parseFlip((part) => (part === "case" ? id : options[part])));
}
