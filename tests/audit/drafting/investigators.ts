// Scripted agents whose queries really run on a drafted case, and are graded as any run's are.
import { viewOf } from "../../../core/audit/sanity/evidence-view.ts";
import { checkSanity } from "../../../core/audit/sanity/check-sanity.ts";
import { caseNamed } from "../../../core/dataset/loading/dataset.ts";
import { provisionalSnapshot } from "../../../core/dataset/integrity/verify.ts";
import { withResources } from "../../../core/grading/criteria/resources.ts";
import { gradersOf, gradeRun } from "../../../core/grading/grades/graders.ts";
import type { Step } from "../../../schemas/transcript.ts";
import type { briefedDataset } from "./briefed-dataset.ts";

type Row = Record<string, unknown>;

export interface Agent {
  query: string;
  reply(rows: Row[]): string;
}

/** It cites the rows that its query returns, and reports their values unless it has other words. */
export const reporter = (query: string, id: string, verdict: string, words?: string): Agent => ({
  query,
  reply: (rows) =>
    JSON.stringify({
      verdict,
      events: rows.map((row) => row[id]),
      reason: words ?? rows.map((row) => Object.values(row).join(" ")).join("\n"),
    }),
});

export async function draftedCases(lab: Awaited<ReturnType<typeof briefedDataset>>) {
  const { dataset: files, statements } = await lab.look();
  const dataset = { ...files, snapshot: provisionalSnapshot(files.snapshot, statements) };
  const { workspace } = lab;
  const environment = dataset.environments[0]!;
  const criteriaOf = (caseId: string) => caseNamed(dataset, caseId).content.truth.criteria;
  return {
    criteriaOf,
    factsOf: (caseId: string) =>
      criteriaOf(caseId).flatMap((one) => (one.check === "fact" ? one.values : [])),
    /** The id of the row that the task names. */
    alertOf: (caseId: string) =>
      / is (\S+)\. Investigate/.exec(caseNamed(dataset, caseId).content.task.input)![1]!,
    sanity: () => checkSanity(workspace, dataset, environment),
    /** For each agent, the criteria that it does not pass. */
    missed: (caseId: string, agents: Record<string, Agent>) =>
      withResources(async (resources) => {
        const placed = caseNamed(dataset, caseId);
        const setting = { workspace, dataset, environment, resources, placed };
        const view = (await viewOf(setting, placed.content.task))!;
        const missed: Record<string, string[]> = {};
        for (const [name, { query, reply }] of Object.entries(agents)) {
          const outcome = await view.query(query);
          if (!outcome.ok) throw new Error(outcome.message);
          const { result } = outcome;
          const steps: Step[] = [
            { kind: "tool", at: 0, seconds: 0, tool: "query", input: { query }, result },
          ];
          const slot = { caseId, taskHash: placed.taskHash, variantHash: "", round: 1 };
          const run = { ...slot, output: reply(result.rows), steps };
          const decisions = await gradeRun(await gradersOf(setting), run);
          missed[name] = decisions
            .filter(({ grade }) => grade.outcome !== "pass")
            .map(({ criterion }) => criterion.id);
        }
        return missed;
      }),
  };
}
