import { allCases, type Dataset, type Environment } from "../../core/dataset/dataset.ts";
import { planHash } from "../../core/integrity/plan.ts";
import { unique } from "../../core/system/collections.ts";
import { plural } from "../../core/system/text.ts";
import { datasetPath, PLAN_FILE, recordsPath, tagName } from "../../core/workspace/layout.ts";
import { fileSize, indent, oneLine, paragraphs, table } from "../layout.ts";

export function showPlan(dataset: Dataset, version: number): string {
  const { name, plan } = dataset;
  const { seconds, queries, outputBytes } = plan.limits;
  const { families, agreement, signers } = plan.gates;
  const terms = [
    ["rounds", `at least ${plan.rounds} for each variant and case`],
    ["limits", `${seconds} s, ${queries} queries and ${fileSize(outputBytes)} of output a run`],
    ["audit", `${plural(families, "family", "families")} must try every case`],
    ["disputes", `raised when ${plural(agreement, "family", "families")} reject the key alike`],
    ["signers", `${signers} for each environment`],
    ["plan hash", planHash(dataset.snapshot)],
  ];
  const written = [
    [`${recordsPath(name)}/`, "approvals, audits, resolutions, certificates and the pin"],
    [`${datasetPath(name)}/`, "only the cases that a signed resolution changes"],
    [".groundseal/", "snapshots, runs and grades, outside git"],
    [`tag ${tagName(name, version)}`, "with one commit, after checkpoint 3"],
  ];
  return paragraphs(
    `The plan of ${name} (${datasetPath(name, PLAN_FILE)})\n${indent(plan.goal.trim())}`,
    indent(table([["environment", "cases", "checks", ""], ...dataset.environments.map(rowOf)])),
    indent(showDefectClasses(dataset)),
    indent(table(terms)),
    `It will write:\n${indent(table(written))}`,
  );
}

function rowOf({ name, cases, definition }: Environment): (string | number)[] {
  const checks = cases.flatMap(({ content }) => content.truth.criteria.map(({ check }) => check));
  return [name, cases.length, unique(checks).join(", "), oneLine(definition.description ?? "", 60)];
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
