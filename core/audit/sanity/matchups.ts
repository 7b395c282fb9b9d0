import type { Matchup, Weakness } from "../../../schemas/sanity.ts";
import type { Environment, VerifiedDataset } from "../../dataset/cases.ts";
import { gradeCases } from "../../grading/grades.ts";
import { newestAudit } from "../../base/records.ts";
import { mean, plural } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { countedStore } from "../../running/runs.ts";

const SIGNIFICANCE = 0.05;

/** Each pair that the plan ranks. In a clone, which has no runs, the previous audit speaks for them. */
export async function matchupsOf(
  workspace: Workspace,
  dataset: VerifiedDataset,
  environment: Environment,
): Promise<Matchup[]> {
  const matchups = Object.entries(dataset.plan.gates.stronger ?? {}).flatMap(([stronger, others]) =>
    others.map((weaker) => ({ stronger, weaker, cases: 0, won: 0, lost: 0 })),
  );
  if (matchups.length === 0) return [];
  const store = await countedStore(workspace, dataset);
  const caseIds = environment.cases.map(({ caseId }) => caseId);
  if (!(await store.hasRuns(dataset.name, caseIds))) {
    const previous = await newestAudit(workspace, dataset.name, environment.name);
    return matchups.map(
      (pair) =>
        previous?.sanity?.matchups.find(
          ({ stronger, weaker }) => stronger === pair.stronger && weaker === pair.weaker,
        ) ?? pair,
    );
  }

  const names = new Map((await store.variants(dataset.name)).map(({ hash, name }) => [hash, name]));
  const graded = gradeCases(workspace, dataset, environment.cases, { runsModules: true });
  for await (const { runs } of graded) {
    // Doubt is never a pass: an unsettled run counts against its variant, as in every pass rate.
    const scored = runs.filter(({ verdict }) => verdict !== "skipped");
    const scoresOf = (name: string): number[] =>
      scored
        .filter(({ variantHash }) => names.get(variantHash) === name)
        .map(({ verdict }) => Number(verdict === "passed"));
    for (const matchup of matchups) {
      const [strong, weak] = [scoresOf(matchup.stronger), scoresOf(matchup.weaker)];
      if (strong.length === 0 || weak.length === 0) continue;
      matchup.cases++;
      if (mean(strong) > mean(weak)) matchup.won++;
      if (mean(strong) < mean(weak)) matchup.lost++;
    }
  }
  return matchups;
}

/** A pair that could not be compared is reported too, or a mistyped name would meet the gate. */
export function inversion({ stronger, weaker, cases, won, lost }: Matchup): Weakness[] {
  if (cases > 0 && chanceOfAtMost(won, won + lost) >= SIGNIFICANCE) return [];
  const finding =
    cases === 0
      ? "no case has a verdict for both"
      : `it does worse on ${plural(lost, "case")} and better on ${won}`;
  const reason = `The plan calls ${stronger} stronger than ${weaker}, but ${finding}.`;
  return [{ check: "inverted-variants", case: null, reason }];
}

/** The one-sided sign test: so few heads in so many fair tosses. Logarithms keep it from underflow. */
function chanceOfAtMost(heads: number, tosses: number): number {
  let chance = 0;
  let logTerm = -tosses * Math.LN2;
  for (let count = 0; count <= heads; count++) {
    chance += Math.exp(logTerm);
    logTerm += Math.log((tosses - count) / (count + 1));
  }
  return chance;
}
