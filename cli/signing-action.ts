import { findSigner, type Signer } from "../core/base/records.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { describeSample, type Review } from "../core/pipeline/certifying.ts";
import type { Outcome } from "../schemas/outcome.ts";
import type { SigningOptions } from "../temporal/pipeline.ts";
import type { Action } from "./action.ts";
import { pipelineAction, type PipelineContext } from "./pipeline-action.ts";
import { confirm } from "./terminal.ts";
import { questionOf, showReview } from "./views/review.ts";
import { showOutcome } from "./views/standing.ts";

/** A command that shows something, asks, signs it, and prints where the dataset then stands. */
export function signingAction<Options = object>(
  sign: (
    context: PipelineContext<Options>,
    signing: SigningOptions & { signer: Signer },
  ) => Promise<Outcome>,
  showMore?: (workspace: Workspace, review: Review) => Promise<string>,
): Action {
  return pipelineAction<Options & { expect?: string }>(async (context) => {
    const { workspace, terminal, options } = context;
    const signer = await findSigner(workspace, { key: options.key });
    const outcome = await sign(context, {
      signer,
      expect: options.expect,
      confirm: async (review) => {
        const { dataset, audits } = review.situation;
        const truths =
          review.kind === "certificate"
            ? await describeSample(
                workspace,
                dataset,
                audits.get(review.draft.predicate.environment)?.audit.sample,
              )
            : undefined;
        terminal.say(`${showReview(review, truths)}\n`);
        if (showMore) terminal.say(`${await showMore(workspace, review)}\n`);
        return confirm(terminal, questionOf(review, signer.name), options.yes);
      },
    });
    return { json: outcome, text: () => showOutcome(outcome) };
  });
}
