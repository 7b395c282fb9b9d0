import { describeProblem } from "../../core/base/errors.ts";
import { whoDidWhat } from "../../core/base/records.ts";
import { dollars, plural, sum } from "../../core/base/values.ts";
import { describeWrongTruths } from "../../core/dataset/wording.ts";
import { describeSpend } from "../../core/running/runs.ts";
import { describeReading, remarkOn, STAGES } from "../../core/pipeline/certifying.ts";
import type { Outcome } from "../../schemas/outcome.ts";
import type { Publication } from "../../schemas/publication.ts";
import type { Conflict, EnvironmentStanding, Standing } from "../../schemas/standing.ts";
import { firstFew, indent, lines, oneLine, paragraphs, table } from "../layout.ts";
import { showDrafting } from "./drafting.ts";
import { showNext } from "./next.ts";
import { showRegrade } from "./prediction.ts";
import { showPause, showUnpriced } from "./runs.ts";

export function showOutcome(outcome: Outcome): string {
  const { flips, publication, warnings = [] } = outcome;
  return paragraphs(
    showRegrade(flips, outcome.prediction),
    publication && showPublication(publication),
    section("Warnings", warnings.map(describeProblem)),
    showStanding(outcome),
  );
}

function showPublication({ commit, tag, branch, remote }: Publication): string {
  const committed = `Committed ${commit.slice(0, 12)} and tagged it ${tag}.`;
  return remote === null
    ? `${committed} The repository has no remote, so nothing was pushed.`
    : `${committed} Pushed the tag and ${branch} to ${remote}.`;
}

export function showStanding(standing: Standing): string {
  const { dataset, version, stage, newestPin, environments } = standing;
  const problems = environments.flatMap((environment) => environment.problems);
  return paragraphs(
    lines(
      `${dataset} version ${version} ${STAGES[stage]}.`,
      `  hash  ${standing.hash}`,
      standing.awaitsPush && "  Its commit or push has not succeeded yet.",
      newestPin !== null &&
        newestPin.hash !== standing.hash &&
        `  The files are not those of version ${newestPin.version}; ${dataset}@v${newestPin.version} still grades against that.`,
    ),
    stage !== "plan" && indent(showEnvironments(standing)),
    stage !== "plan" && showSpotChecks(standing),
    standing.waitingEvents !== undefined &&
      `${plural(standing.waitingEvents, "event waits", "events wait")} for a label.`,
    showDrafting(standing),
    showRunning(standing),
    section("Sanity gate", environments.flatMap(showSanityGate)),
    section("The last push failed", standing.pushFailure?.message.split("\n") ?? []),
    section("Rejected", standing.rejections.map(showRejection)),
    section("Resolutions that conflict", standing.conflicts.flatMap(showConflict)),
    section("Problems", problems.map(describeProblem)),
    section("Records that count for nothing", standing.ignoredRecords.map(describeProblem)),
    stage !== "pinned" &&
      standing.ignoredRecords.some(({ code }) => code === "revoked") &&
      `What a revoked key signed has to be signed again, as version ${version}. First check the files: a revocation undoes no edit.`,
    showNext(...standing.next),
  );
}

function showRunning({ paused, spend, cannotRun, environments, drafting }: Standing): string {
  const runs = sum(environments.map(({ missingRuns }) => missingRuns));
  const verdicts = sum(environments.map(({ missingVerdicts }) => missingVerdicts));
  const later = runs > 0 ? plural(runs, "run") : plural(verdicts, "verdict");
  const missing = drafting?.pending ? plural(drafting.pending, "draft") : later;
  const budget = spend.budgetUsd === null ? "" : `, of a budget of ${dollars(spend.budgetUsd)}`;
  const hasSpent = spend.usd > 0 || spend.unpricedCalls > 0;
  return lines(
    paused === "cancelled" && `Cancelled with ${missing} to go.`,
    paused === "budget"
      ? showPause(missing, spend)
      : hasSpent && `This workspace has spent ${describeSpend(spend)}${budget}.`,
    showUnpriced(spend),
    cannotRun !== null && `Nothing can be run or judged: ${cannotRun.message}`,
  );
}

function showEnvironments({ environments, plan }: Standing): string {
  return table([
    ["environment", "state", "cases", "runs", "open disputes", ""],
    ...environments.map((environment) => {
      const { name, state, cases, runs, openDisputes } = environment;
      // Both counts are an audit's. With none of these files, a zero would read as good news.
      const isUnaudited = (state === "draft" || state === "void") && runs + openDisputes === 0;
      return [
        name,
        state,
        cases,
        ...(isUnaudited ? ["-", "-"] : [runs, openDisputes]),
        oneLine(remarkOn(environment, plan.signers), 300),
      ];
    }),
  ]);
}

function showSpotChecks({ wrongTruths, spotCheck, environments, stage }: Standing): string {
  if (!spotCheck) return "";
  const isUnmet = environments.some(({ unmetGates }) =>
    unmetGates.some(({ gate }) => gate === "wrongTruths"),
  );
  const isLeft = stage !== "pinned" && spotCheck.undecided + spotCheck.toDraw.length > 0;
  return lines(
    describeWrongTruths(wrongTruths, "its truths"),
    isUnmet && isLeft && `That does not meet the plan's gate. ${describeReading(spotCheck)}`,
    section(
      "Added or changed since the draws, and to be decided with `resolve`",
      spotCheck.uncovered.map((id) => oneLine(id)),
    ),
  );
}

function showSanityGate({ name, state, unmetGates }: EnvironmentStanding): string[] {
  const unmet = state === "audited" ? unmetGates.filter(({ gate }) => gate === "sanity") : [];
  return unmet.map(({ detail }) => `${name}: ${oneLine(detail, 300)}`);
}

function showRejection(rejection: Standing["rejections"][number]): string {
  const { checkpoint, environment, signer, reason } = rejection;
  return `${environment ?? `the ${checkpoint}`}, by ${signer}: ${oneLine(reason, 300)}`;
}

function showConflict({ resolutions }: Conflict): string[] {
  return resolutions.map((it) => `case ${it.case}: ${oneLine(whoDidWhat(it), 300)}`);
}

function section(title: string, rows: string[]): string | false {
  return rows.length > 0 && `${title}:\n${indent(firstFew(rows).join("\n"))}`;
}
