import type { Command } from "commander";
import type { CompareOptions } from "../../core/results/comparing/compare.ts";
import { GroundsealError } from "../../core/base/errors.ts";
import { examples, workspaceAction, type Output, type WorkspaceContext } from "../action.ts";
import { withTrustOptions } from "../trust-options.ts";
import { parseVersion } from "../version-argument.ts";

type Context = WorkspaceContext<CompareOptions & { versions?: string[] }>;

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
    .action(
      workspaceAction((context: Context) =>
        context.options.versions ? acrossVersions(context) : acrossVariants(context),
      ),
    );
}

async function acrossVariants({ workspace, args, options, terminal }: Context): Promise<Output> {
  const [reference = "", baseline = "", candidate] = args;
  if (candidate === undefined) throw wrongForm();
  const { compare } = await import("../../core/results/comparing/compare.ts");
  const { showComparison } = await import("../views/comparison.ts");
  const { gradingProgress } = await import("../views/grading.ts");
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
  const { compareVersions } = await import("../../core/results/comparing/movement.ts");
  const { showMovement } = await import("../views/movement.ts");
  const { gradingProgress } = await import("../views/grading.ts");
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
