import type { PlanSummary } from "../../../schemas/plan-summary.ts";
import {
  allCases,
  hasEvidence,
  isRemote,
  provenanceOf,
  type Dataset,
  type Environment,
} from "../../dataset/cases.ts";
import { unmatchedIds } from "../../results/reports.ts";
import { termsOf } from "./plan-terms.ts";
import { drafterSettingsOf } from "../../audit/drafting.ts";
import { allowedProviders, capabilitiesOf } from "../../environments/evidence.ts";
import { plural, unique } from "../../base/values.ts";
import {
  datasetPath,
  planPath,
  recordsPath,
  tagName,
  type Workspace,
} from "../../base/workspace.ts";
import type { Estimate } from "../../../schemas/running.ts";
import type { Standing } from "../../../schemas/standing.ts";
import { countedVariants, estimateRuns } from "../../running/runs.ts";
import { gatherBacklog } from "../standing/backlog.ts";
import type { JudgeSummary } from "../../../schemas/judge.ts";
import type { Facts } from "../standing/facts.ts";
import { certificateOf, seatsOf } from "../../grading/judges.ts";

/** What a person reads before they approve a plan, in a terminal or in the console. */
export function summarisePlan(dataset: Dataset, version: number): PlanSummary {
  const { name, plan } = dataset;
  const cases = allCases(dataset);
  return {
    path: planPath(name),
    goal: plan.goal.trim(),
    environments: dataset.environments.map(summariseEnvironment),
    drafts: draftsAhead(dataset),
    defectClasses: Object.entries(plan.defectClasses).map(([name, description]) => ({
      name,
      description,
      cases: cases.filter(({ content }) => content.defectClasses?.includes(name)).length,
    })),
    terms: [...termsOf(plan), ...unmatchedTerms(dataset)],
    writes: writesOf(dataset, version),
  };
}

function unmatchedTerms(dataset: Dataset): string[][] {
  const ids = unmatchedIds(dataset).join(", ");
  const warning = `no case has the held-back id ${ids}; unless its case was dropped, that is a mistake`;
  return ids ? [["warning", warning]] : [];
}

function summariseEnvironment(environment: Environment): PlanSummary["environments"][number] {
  const { name, cases, definition } = environment;
  const checks = cases.flatMap(({ content }) => content.truth.criteria.map(({ check }) => check));
  return {
    name,
    description: definition.description ?? "",
    cases: cases.length,
    checks: unique(checks),
    evidence: evidenceOf(environment),
  };
}

function evidenceOf(environment: Environment): string[][] {
  const { definition } = environment;
  const { origin, clock, tables, lookups, views } = definition;
  const providers = allowedProviders(environment);
  if (!hasEvidence(environment) && !origin && !providers && !clock) return [];
  const withFiles = (name: string): string =>
    `${name} (${plural(environment.evidenceFiles.shared.get(name)?.length ?? 0, "file")})`;
  const own = environment.cases.filter(({ content }) => content.task.clock).length;
  const facts = [
    ["origin", origin ?? "not stated"],
    ["providers", providers ? providers.join(", ") || "none may see it" : "any may see it"],
    ["clock", `${clock ?? "none"}${own > 0 ? `; its own in ${plural(own, "case")}` : ""}`],
    ...(capabilitiesOf(definition).program ?? [
      ["tables", Object.keys(tables).map(withFiles).join(", ") || "none"],
    ]),
    ["lookups", Object.keys(lookups).map(withFiles).join(", ")],
    ["views", Object.keys(views).join(", ")],
  ];
  return facts.filter(([, value]) => value);
}

function draftsAhead(dataset: Dataset): PlanSummary["drafts"] {
  const drafter = drafterSettingsOf(dataset);
  const author = drafter ? `by ${drafter.model}` : "by nobody: it needs a `query` or a `drafter`";
  return dataset.environments.flatMap((environment) =>
    environment.briefs
      .filter(({ caseId }) => environment.cases.every((placed) => placed.caseId !== caseId))
      .filter(({ caseId }) => !provenanceOf(environment, caseId)?.draft)
      .map(({ caseId, content: { type, query, scenario } }) => ({
        name: `${environment.name}/${caseId}`,
        type,
        author: query === undefined ? author : "by code",
        scenario,
      })),
  );
}

function writesOf({ name, environments }: Dataset, version: number): string[][] {
  const fingerprints = environments.some(isRemote) ? "fingerprints of services, and " : "";
  return [
    [`${recordsPath(name)}/`, "approvals, audits, resolutions, certificates and the pin"],
    [
      `${datasetPath(name)}/`,
      `only ${fingerprints}what is drafted from briefs, or changed by a signed resolution`,
    ],
    [".groundseal/", "snapshots, runs and grades, outside git"],
    [`tag ${tagName(name, version)}`, "with one commit, after checkpoint 3"],
  ];
}

/** The runs that the pipeline will make once the plan is approved, and what they may cost. */
export async function plannedRuns(
  workspace: Workspace,
  dataset: Dataset,
  standing: Standing,
): Promise<Estimate> {
  const { agents, owed } = await gatherBacklog(workspace, dataset);
  const lacking = standing.environments.filter(({ missingRuns }) => missingRuns > 0);
  const open = dataset.environments.filter(({ name }) => lacking.some((it) => it.name === name));
  const entries = agents.map((agent) => ({
    agent,
    due: open.flatMap((environment) =>
      (owed.get(environment.name) ?? [])
        .filter(({ variant }) => variant.hash === agent.variant.hash)
        .map(({ runs }) => ({ environment, runs })),
    ),
  }));
  return estimateRuns(workspace, dataset, entries);
}

/** The judge as whoever approves the plan should know it, beside the variants that it will grade. */
export async function judgeAhead(
  workspace: Workspace,
  { dataset, judge, backlog }: Facts,
): Promise<Pick<JudgeSummary, "name" | "pin" | "certificate" | "seats"> | undefined> {
  if (!judge || !dataset.plan.judge) return undefined;
  const stored = await countedVariants(workspace, dataset);
  const variants = [...stored, ...backlog.agents.map(({ variant }) => variant)];
  return {
    name: judge.name,
    pin: judge.pin ?? null,
    certificate: await certificateOf(workspace, judge, dataset.plan.judge),
    seats: seatsOf(judge, [...new Map(variants.map((it) => [it.name, it])).values()]),
  };
}
