import type { Paging } from "../../../schemas/console/route.ts";
import type { OutputOf } from "../../../schemas/console/routes.ts";
import { RunRow, type RunFilter } from "../../../schemas/console/runs.ts";
import { votesInCase } from "../../audit/disputes.ts";
import { describeStance, stanceKey } from "../../audit/wording.ts";
import type { Workspace } from "../../base/workspace.ts";
import { countedStore } from "../../running/runs.ts";
import { unknownIdsCautions } from "../scores/discretion.ts";
import { findCases, findRuns, indexRuns, type RunIndex } from "./find-runs.ts";
import { gradedCase } from "./read-run.ts";
import { countStaleRuns, findStaleRuns, runsOfDropped, type StaleOfVariant } from "./stale-runs.ts";
import type { Survey } from "./survey.ts";

/** All that lists of runs are cut from. */
export interface RunListing {
  survey: Survey;
  index: RunIndex;
  stale: StaleOfVariant[];
}

export async function openListing(workspace: Workspace, survey: Survey): Promise<RunListing> {
  const stale = await findStaleRuns(await workspace.store(), survey);
  return { survey, index: indexRuns(survey), stale };
}

/** A page of the runs that fit, and a count of those that fit but cannot be listed. */
export async function listRuns(
  workspace: Workspace,
  { survey, index, stale }: RunListing,
  filter: RunFilter & Paging,
): Promise<OutputOf<"GET /api/runs">> {
  const { report, dataset } = survey;
  const dropped = await runsOfDropped(await workspace.store(), survey, filter.case);
  // A dropped case's id is whole, and must not be taken for part of the others'.
  const cases = dropped > 0 ? { listed: [], heldBack: [] } : findCases(index, filter);
  const { among, answer } = await runsOfAnswer(workspace, survey, filter);
  const { total, page, verdicts } = findRuns(index, cases.listed, { ...filter, among });
  const heldBack = findRuns(index, cases.heldBack, { ...filter, among, limit: 0 });
  const ofVariant = stale.filter(({ name }) => !filter.variant || name === filter.variant);
  const all = [...cases.listed, ...cases.heldBack];
  const { task, variant } = countStaleRuns(ofVariant, all);
  const areAll =
    task + variant + dropped > 0 &&
    findRuns(index, all, { variant: filter.variant, offset: 0, limit: 0 }).total === 0;
  return {
    total,
    items: page.map((run) => RunRow.parse(run)),
    verdicts,
    provisional: report.provisional,
    departure: report.departure,
    environments: dataset.plan.environments,
    variants: report.variants.map(({ name }) => name),
    heldBackCases: survey.heldBack.size,
    cautions: unknownIdsCautions(report.heldBack.unknownIds),
    heldBack: { total: heldBack.total, verdicts: heldBack.verdicts },
    stale: { task, variant, dropped, areAll },
    answer,
  };
}

async function runsOfAnswer(
  workspace: Workspace,
  survey: Survey,
  { case: id = "", criterion = "", answer }: RunFilter,
): Promise<{ among?: Set<string>; answer?: string }> {
  if (!answer) return {};
  const graded = survey.runsByCase.has(id) && (await gradedCase(workspace, survey, id));
  if (!graded) return { among: new Set() };
  const store = await countedStore(workspace, survey.dataset);
  const all = await votesInCase(store, survey.dataset.name, graded, criterion);
  const votes = all.filter(({ stance }) => stanceKey(stance) === answer);
  return {
    among: new Set(votes.map((vote) => vote.id)),
    answer: votes[0] && describeStance(votes[0].stance),
  };
}
