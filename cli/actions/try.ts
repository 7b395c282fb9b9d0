import { GroundsealError } from "../../core/base/errors.ts";
import { tryCase } from "../../core/pipeline/reviewing.ts";
import { headingOf, showTrial } from "../views/trial.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ variant: string }>(
  async ({ workspace, terminal, args, options }) => {
    const [dataset = "", caseId = ""] = args;
    const stopping = new AbortController();
    const stopped = new GroundsealError("interrupted", "The run was stopped.", "Try it again.");
    process.once("SIGINT", () => stopping.abort(stopped));
    const trial = await tryCase(workspace, dataset, {
      case: caseId,
      variant: options.variant,
      signal: stopping.signal,
      onStep: (step) => terminal.progress(headingOf(step)),
    });
    const exitStatus = trial.outcome === "harness-fault" ? 1 : 0;
    return { json: trial, text: () => showTrial(trial), exitStatus };
  },
);
