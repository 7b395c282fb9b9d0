import { GroundsealError } from "../../core/base/errors.ts";
import { compare, type CompareOptions } from "../../core/results/comparing/compare.ts";
import { compareVersions } from "../../core/results/comparing/movement.ts";
import type { Output } from "../action.ts";
import { parseVersion } from "../version-argument.ts";
import { showComparison } from "../views/comparison.ts";
import { gradingProgress } from "../views/grading.ts";
import { showMovement } from "../views/movement.ts";
import { workspaceAction, type WorkspaceContext } from "../workspace-action.ts";

type Context = WorkspaceContext<CompareOptions & { versions?: string[] }>;

export default workspaceAction((context: Context) =>
  context.options.versions ? acrossVersions(context) : acrossVariants(context),
);

async function acrossVariants({ workspace, args, options, terminal }: Context): Promise<Output> {
  const [reference = "", baseline = "", candidate] = args;
  if (candidate === undefined) throw wrongForm();
  const onProgress = gradingProgress(terminal);
  const result = await compare(workspace, reference, baseline, candidate, {
    ...options,
    onProgress,
  });
  return { json: result, text: () => showComparison(result) };
}

async function acrossVersions({ workspace, args, options, terminal }: Context): Promise<Output> {
  const [reference = "", variant = "", second] = args;
  const [from, to, third] = (options.versions ?? []).map(parseVersion);
  if (second !== undefined || from === undefined || to === undefined || third !== undefined)
    throw wrongForm();
  const onProgress = gradingProgress(terminal);
  const result = await compareVersions(workspace, reference, variant, {
    ...options,
    from,
    to,
    onProgress,
  });
  return { json: result, text: () => showMovement(result) };
}

function wrongForm(): GroundsealError {
  return new GroundsealError(
    "usage",
    "compare takes two variants, or one variant and two versions.",
    "Write `groundseal compare DATASET A B`, or `groundseal compare DATASET A --versions v1 v2`.",
  );
}
