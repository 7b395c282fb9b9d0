import { allCases, type Dataset, type Environment } from "../../core/dataset/dataset.ts";
import { allowedProviders } from "../../core/environments/access.ts";
import { planHash } from "../../core/integrity/plan.ts";
import { unique } from "../../core/system/collections.ts";
import { plural } from "../../core/system/text.ts";
import { datasetPath, PLAN_FILE, recordsPath, tagName } from "../../core/workspace/layout.ts";
import { fileSize, indent, oneLine, paragraphs, percent, table } from "../layout.ts";
import { showDraftsAhead } from "./drafting.ts";

export function showPlan(dataset: Dataset, version: number): string {
  const { name, plan } = dataset;
  const { seconds, queries, outputBytes } = plan.limits;
  const { families, agreement, signers, stronger = {} } = plan.gates;
  const terms = [
    ["rounds", `at least ${plan.rounds} for each variant and case`],
    ["limits", `${seconds} s, ${queries} queries and ${fileSize(outputBytes)} of output a run`],
    ["audit", `${plural(families, "family", "families")} must try every case`],
    ["disputes", `raised when ${plural(agreement, "family", "families")} reject the key alike`],
    ...Object.entries(stronger).map(([variant, others]) => [
      "sanity",
      `${variant} must not score clearly below ${others.join(" or ")}`,
    ]),
    ["signers", `${signers} for each environment`],
    ...(plan.judge
      ? [
          [
            "judge",
            `${plan.judge.name}, whose certificate must show at most ${percent(plan.judge.maxFalsePassRate)} false passes on ${plural(plan.judge.minExamples, "example")} or more`,
          ],
        ]
      : []),
    ["plan hash", planHash(dataset.snapshot)],
  ];
  const written = [
    [`${recordsPath(name)}/`, "approvals, audits, resolutions, certificates and the pin"],
    [
      `${datasetPath(name)}/`,
      "only what is drafted from briefs, or changed by a signed resolution",
    ],
    [".groundseal/", "snapshots, runs and grades, outside git"],
    [`tag ${tagName(name, version)}`, "with one commit, after checkpoint 3"],
  ];
  return paragraphs(
    `The plan of ${name} (${datasetPath(name, PLAN_FILE)})\n${indent(plan.goal.trim())}`,
    indent(table([["environment", "cases", "checks", ""], ...dataset.environments.map(rowOf)])),
    ...dataset.environments.map((environment) => indent(showEvidence(environment))),
    indent(showDraftsAhead(dataset)),
    indent(showDefectClasses(dataset)),
    indent(table(terms)),
    `It will write:\n${indent(table(written))}`,
  );
}

function rowOf({ name, cases, definition }: Environment): (string | number)[] {
  const checks = cases.flatMap(({ content }) => content.truth.criteria.map(({ check }) => check));
  return [name, cases.length, unique(checks).join(", "), oneLine(definition.description ?? "", 60)];
}

function showEvidence(environment: Environment): string {
  const { origin, clock, tables, lookups, views } = environment.definition;
  const providers = allowedProviders(environment);
  if (environment.evidenceFiles.shared.size === 0 && !origin && !providers && !clock) return "";
  const withFiles = (name: string): string =>
    `${name} (${plural(environment.evidenceFiles.shared.get(name)?.length ?? 0, "file")})`;
  const own = environment.cases.filter(({ content }) => content.task.clock).length;
  const facts = [
    ["origin", origin ?? "not stated"],
    ["providers", providers ? providers.join(", ") || "none may see it" : "any may see it"],
    ["clock", `${clock ?? "none"}${own > 0 ? `; its own in ${plural(own, "case")}` : ""}`],
    ["tables", Object.keys(tables).map(withFiles).join(", ") || "none"],
    ["lookups", Object.keys(lookups).map(withFiles).join(", ")],
    ["views", Object.keys(views).join(", ")],
  ];
  return `${environment.name}\n${indent(table(facts.filter(([, value]) => value)))}`;
}

function showDefectClasses(dataset: Dataset): string {
  const rows = Object.entries(dataset.plan.defectClasses).map(([name, description]) => [
    name,
    allCases(dataset).filter(({ content }) => content.defectClasses?.includes(name)).length,
    oneLine(description, 70),
  ]);
  return rows.length > 0
    ? table([["defect class", "cases", ""], ...rows])
    : "The plan names no defect classes.";
}
