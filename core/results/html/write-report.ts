import { dirname } from "node:path";
import type { Report } from "../../../schemas/report.ts";
import { GroundsealError } from "../../base/errors.ts";
import { openForGrading } from "../../grading/grades.ts";
import { unique } from "../../base/values.ts";
import { writeAtomically } from "../../base/system.ts";
import type { Workspace } from "../../base/workspace.ts";
import { allCases } from "../../dataset/cases.ts";
import { scoreDataset, type ReportOptions } from "../scores/score.ts";
import { hardestFirst, type HeatCase } from "./charts/heat-map.ts";
import { readExamples } from "./examples.ts";
import { renderPage } from "./page.ts";
import { requireWritable } from "../exporting/output-file.ts";

const USUAL_EXAMPLES = 3;
const MOST_EXAMPLES = 20;

export interface HtmlOptions extends ReportOptions {
  public?: boolean;
  /** Ids of the cases to show. */
  example?: string[];
}

/** Scores the dataset as `report` does, and writes the results to `file` as one page. */
export async function writeHtmlReport(
  workspace: Workspace,
  reference: string,
  file: string,
  options: HtmlOptions = {},
): Promise<Report> {
  const { public: isPublic = false, example: asked = [] } = options;
  await requireWritable(workspace, file, "--html");
  const dataset = await openForGrading(workspace, reference, options);
  const { report, cases } = await scoreDataset(workspace, dataset, options);

  checkExamples(asked, cases);
  const wanted = asked.length > 0 || isPublic ? unique(asked) : usualExamples(report, cases);
  const ids = report.heldBack.unknownIds.length > 0 ? [] : wanted;
  const placed = ids.flatMap((id) => allCases(dataset).filter(({ caseId }) => caseId === id));
  const examples = await readExamples(workspace, dataset, placed, report.variants);
  await writeAtomically(file, renderPage({ report, cases, examples, isPublic }), dirname(file));
  return report;
}

function checkExamples(ids: readonly string[], cases: readonly HeatCase[]): void {
  if (ids.length > MOST_EXAMPLES) {
    const message = `A report shows at most ${MOST_EXAMPLES} examples, not ${ids.length}.`;
    throw new GroundsealError("too-large", message, "Give --example fewer times.");
  }
  for (const id of ids) {
    const found = cases.find((one) => one.case === id);
    if (!found) {
      throw new GroundsealError(
        "not-found",
        `There is no case "${id}".`,
        "Give --example a case's id.",
      );
    }
    if (found.isHeldBack) {
      const message = `The plan holds back "${id}", or its twin, or a case with the same task, so no report shows it.`;
      throw new GroundsealError("not-allowed", message, "Choose another case for --example.");
    }
  }
}

/** A case that nobody passed says less about the variants than one that divides them. */
function usualExamples({ variants }: Report, cases: readonly HeatCase[]): string[] {
  const hashes = variants.map(({ hash }) => hash);
  return hardestFirst(cases, hashes)
    .filter(({ byVariant }) => [...byVariant.values()].some(({ passed }) => passed > 0))
    .slice(0, USUAL_EXAMPLES)
    .map((one) => one.case);
}
