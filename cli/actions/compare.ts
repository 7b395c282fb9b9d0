import { GroundsealError } from "../../core/base/errors.ts";
import {
  compare,
  compareVersions,
  describeCases,
  points,
  type CompareOptions,
} from "../../core/results/reports.ts";
import type { Cause, Movement } from "../../schemas/comparison.ts";
import type { Output } from "../action.ts";
import { lines, oneLine, paragraphs, table } from "../layout.ts";
import { parseVersion } from "../version-argument.ts";
import { showComparison, showSides } from "../views/comparison.ts";
import { gradingProgress } from "../views/grading.ts";
import { showDoubts } from "../views/judge-summary.ts";
import { workspaceAction, type WorkspaceContext } from "../workspace-action.ts";

const CAUSES: Record<Cause, string> = {
  added: "Cases added",
  dropped: "Cases dropped",
  task: "Task changed",
  truth: "Truth changed",
  grading: "Judge or checks changed",
  unscored: "Scored in one version only",
};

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

function showMovement({ from, to, change, causes }: Movement): string {
  const rows = causes.map(({ cause, cases, change: part }) => [
    CAUSES[cause],
    cases.count,
    points(part),
    describeCases(cases),
  ]);
  return paragraphs(
    lines(
      `${oneLine(to.variant.name)} moved by ${points(change)} points from ${from.dataset}@v${from.version} to ${to.dataset}@v${to.version}.`,
      from.version !== to.version &&
        "The benchmark changed, not the agent: this is one state of the variant, scored twice.",
    ),
    ...[from, to].map(({ judge }) => showDoubts(judge)),
    showSides([from, to].map(({ version, variant }) => [`v${version}`, variant])),
    rows.length > 0 ? table([["Cause", "Cases", "Points", ""], ...rows], [2]) : "No case changed.",
  );
}
