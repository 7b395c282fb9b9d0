import { parse } from "node:path";
import type { Problem } from "../../../../../schemas/error.ts";
import type { CasesImported } from "../../../../../schemas/import.ts";
import { JudgedEvaluatorId, type EvaluatorId } from "../../../../../schemas/rule-generation.ts";
import type { SuiteMode } from "../../../../../schemas/suite.ts";
import { errorWithProblems, GroundsealError } from "../../../../base/errors.ts";
import { compareCase, type Change } from "../../../../dataset/importing/compare-cases.ts";
import { readExisting, type Existing } from "../../../../dataset/importing/existing.ts";
import { judgeToPlan } from "../../../importing/judged.ts";
import { EnvironmentNames } from "../../../../dataset/importing/environment-names.ts";
import { writeCases } from "../../../../dataset/importing/write-cases.ts";
import { stemOf } from "../../../importing/import-cases.ts";
import { resolvedCases } from "../../../../dataset/importing/resolved-cases.ts";
import { unique } from "../../../../base/system/collections.ts";
import { plural } from "../../../../base/system/text.ts";
import { checkName, datasetPath, PLAN_FILE } from "../../../../base/workspace/layout.ts";
import { withDatasetLock, type Workspace } from "../../../../base/workspace/workspace.ts";
import { chooseEvaluators, chooseThresholds } from "./choose-evaluators.ts";
import { collectReferences, notesOn, type PlacedReference } from "./collect.ts";
import { ruleCase, type Scoring } from "./rule-case.ts";
import type { ReadOptions } from "../../../../base/rows/text-file.ts";

export interface ImportRulesOptions extends Pick<ReadOptions, "encoding"> {
  /** Files, or folders of them. */
  paths: readonly string[];
  dataset: string;
  /** By default `default`. */
  environment?: string;
  /** Ids, published names or groups. By default, all but the judges of the name and description. */
  evaluators?: readonly string[];
  /** Each is `NAME=SCORE`. */
  thresholds?: readonly string[];
  /** By default, the plan's. */
  mode?: SuiteMode;
  /** All the indices that agents can see, as names or patterns. */
  indices?: readonly string[];
  /** For a plan that has no judge yet. By default, the workspace's only one. */
  judge?: string;
  replace?: boolean;
}

/** Adds a case for each reference rule. If any rule has an error, nothing is added. */
export async function importRules(
  workspace: Workspace,
  options: ImportRulesOptions,
): Promise<CasesImported> {
  const { dataset, environment, indices } = options;
  checkName("dataset", dataset);
  if (environment !== undefined) checkName("environment", environment);
  const evaluators = chooseEvaluators(options.evaluators);
  const thresholds = chooseThresholds(options.thresholds);
  const { references, problems, notes } = await collectReferences(options.paths, options.encoding);
  requireNone(problems, "Correct these rules and import them again.");
  return withDatasetLock(workspace, dataset, async () => {
    const existing = await readExisting(workspace, dataset);
    const scoring = { evaluators, thresholds, indices, mode: modeOf(existing, options) };
    const added = await addCases(workspace, existing, references, scoring, options);
    return { ...added, notes: [...notes, ...added.notes] };
  });
}

async function addCases(
  workspace: Workspace,
  existing: Existing,
  references: readonly PlacedReference[],
  scoring: Scoring,
  options: ImportRulesOptions,
): Promise<CasesImported> {
  const { dataset, paths, replace = false } = options;
  const comparison = { existing, resolved: await resolvedCases(workspace, dataset), replace };
  const names = new EnvironmentNames(existing.environments);
  const named = options.environment === undefined ? "" : names.nameFor(options.environment);
  const conflicts: Problem[] = [];
  const cases = references.map(({ id, path, line, reference }, at) => {
    const json = JSON.stringify(ruleCase(id, reference, scoring));
    const incoming = { id, line: line ?? 1, row: at + 1, environment: named, json };
    const change = compareCase(incoming, comparison);
    if (change.kind === "conflict") conflicts.push({ path, line, message: change.message });
    const current = existing.cases.get(id)?.environment;
    return { ...incoming, change, environment: current ?? (named || names.nameFor("default")) };
  });
  requireNone(conflicts, "Use --replace to overwrite cases that are already there.");

  const judging = await chooseJudge(workspace, existing, scoring.evaluators, options);
  const stem = await stemOf(parse(paths[0] ?? "").base || "rules", existing, cases);
  const suite = { name: "rule-generation", mode: scoring.mode } as const;
  const written = await writeCases(workspace, existing, stem, cases, judging.judge, suite);
  const count = (kind: Change["kind"]): number =>
    cases.filter(({ change }) => change.kind === kind).length;
  const imported = count("add") + count("replace");
  return {
    dataset,
    imported,
    replaced: count("replace"),
    skipped: cases.length - imported,
    environments: unique(cases.map(({ environment }) => environment)),
    written,
    notes: [...judging.notes, ...notesOn(references, scoring), ...names.notes],
  };
}

/** A report names one suite and one mode, so a dataset cannot mix them. */
function modeOf({ plan }: Existing, { dataset, mode }: ImportRulesOptions): SuiteMode {
  const suite = plan?.suite;
  if (!suite) return mode ?? "default";
  if (suite.name === "rule-generation" && (mode ?? suite.mode) === suite.mode) return suite.mode;
  throw new GroundsealError(
    "usage",
    `${datasetPath(dataset, PLAN_FILE)} follows the suite ${suite.name}, in its ${suite.mode} mode.`,
    "Import these rules into another dataset.",
  );
}

async function chooseJudge(
  workspace: Workspace,
  existing: Existing,
  evaluators: readonly EvaluatorId[],
  { dataset, judge }: ImportRulesOptions,
): Promise<{ judge?: string; notes: string[] }> {
  const judged = JudgedEvaluatorId.options.filter((id) => evaluators.includes(id));
  if (judged.length === 0 && judge === undefined) return { notes: [] };
  const chosen = await judgeToPlan(workspace, existing, { dataset, judge, check: "judge" });
  if (existing.plan?.judge ?? chosen.judge) return chosen;
  const note = `The plan has no judge, so ${judged.join(", ")} will be not applicable.`;
  return { notes: [[note, ...chosen.notes].join(" ")] };
}

function requireNone(problems: Problem[], hint: string): void {
  if (problems.length === 0) return;
  const summary = `The rules have ${plural(problems.length, "problem")}. Nothing was imported.`;
  throw errorWithProblems("invalid-input", summary, problems, hint);
}
