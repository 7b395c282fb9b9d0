import type { Command } from "commander";
import type { Review } from "../core/pipeline/checkpoints/review.ts";
import type { Workspace } from "../core/base/workspace/workspace.ts";
import type { Outcome } from "../schemas/outcome.ts";
import type { Listener } from "../temporal/link.ts";
import type { Pipeline, SigningOptions } from "../temporal/pipeline.ts";
import { workspaceAction, type Output, type WorkspaceContext } from "./action.ts";
import { paragraphs } from "./layout.ts";
import { confirm, type Terminal } from "./terminal.ts";

export interface PipelineContext<Options> extends WorkspaceContext<Options> {
  pipeline: Pipeline;
  dataset: string;
}

export function listenerOf(terminal: Terminal): Listener {
  return {
    onNotice: (text) => terminal.say(text),
    onProgress: (text) => terminal.progress(text),
    onInterrupt(cancel) {
      const interrupt = (): void => {
        terminal.say("Cancelling. Ctrl-C again leaves at once.");
        void cancel();
      };
      process.once("SIGINT", interrupt);
      return () => void process.off("SIGINT", interrupt);
    },
  };
}

export function pipelineAction<Options = object>(
  run: (context: PipelineContext<Options>) => Promise<Output>,
): (this: Command) => Promise<void> {
  return workspaceAction<Options>(async (context) => {
    const { openPipeline } = await import("../temporal/pipeline.ts");
    const { workspace, terminal, args } = context;
    const pipeline = openPipeline(workspace, listenerOf(terminal));
    try {
      return await run({ ...context, pipeline, dataset: args[0] ?? "" });
    } finally {
      await pipeline.close();
    }
  });
}

/** A command that shows something, asks, signs it, and prints where the dataset then stands. */
export function signingAction<Options = object>(
  sign: (context: PipelineContext<Options>, signing: SigningOptions) => Promise<Outcome>,
): (this: Command) => Promise<void> {
  return pipelineAction<Options & { expect?: string }>(async (context) => {
    const { workspace, terminal, options } = context;
    const [{ findSigner }, { showReview, questionOf }, { showOutcome }] = await Promise.all([
      import("../core/base/records/signer.ts"),
      import("./views/review.ts"),
      import("./views/standing.ts"),
    ]);
    const signer = await findSigner(workspace, { key: options.key });
    const outcome = await sign(context, {
      signer,
      expect: options.expect,
      confirm: async (review) => {
        terminal.say(`${showReview(review)}\n`);
        if (review.kind === "plan") terminal.say(`${await showRunsAhead(workspace, review)}\n`);
        return confirm(terminal, questionOf(review, signer.name), options.yes);
      },
    });
    return { json: outcome, text: () => showOutcome(outcome) };
  });
}

/** Approving a plan is what spends money, so the cost is shown before the question. */
async function showRunsAhead(workspace: Workspace, { situation }: Review): Promise<string> {
  const { plannedRuns } = await import("../core/pipeline/standing/planned-runs.ts");
  const { showEstimate } = await import("./views/estimate.ts");
  const { judgeAhead } = await import("../core/pipeline/standing/verdicts-ahead.ts");
  const { showJudge } = await import("./views/judge-summary.ts");
  const judge = await judgeAhead(workspace, situation);
  return paragraphs(
    showEstimate(await plannedRuns(workspace, situation.dataset, situation.standing)),
    judge &&
      `${showJudge(judge)}\nIts calls count towards the budget, and no estimate includes them.`,
  );
}

export function signingCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .argument("<dataset>")
    .option("--expect <hash>", "refuse to sign any other hash");
}
