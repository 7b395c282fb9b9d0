import { parse } from "node:path";
import type { Problem } from "../../../../../schemas/error.ts";
import type { CasesImported } from "../../../../../schemas/import.ts";
import { JudgedEvaluatorId, type EvaluatorId } from "../../../../../schemas/rule-generation.ts";
import type { SuiteMode } from "../../../../../schemas/suite.ts";
import { errorWithProblems, GroundsealError } from "../../../../base/errors.ts";
import {
  compareCases,
  countChanges,
  importer,
  readComparison,
  REPLACE_HINT,
  stemOf,
  writeCases,
  type Existing,
} from "../../../../dataset/editing.ts";
import { judgeToPlan } from "../../../importing/judged.ts";
import { plural } from "../../../../base/values.ts";
import { planPath, type Workspace } from "../../../../base/workspace.ts";
import { chooseEvaluators, chooseThresholds } from "./choose-evaluators.ts";
import { collectReferences, notesOn, type PlacedReference } from "./collect.ts";
import { ruleCase, type Scoring } from "./rule-case.ts";
import type { ReadOptions } from "../../../../base/reading.ts";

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
export const importRules = importer({ read: readRules, write: addRules });

type Rules = Pick<Scoring, "evaluators" | "thresholds"> & {
  references: PlacedReference[];
  notes: string[];
};

async function readRules(options: ImportRulesOptions): Promise<Rules> {
  const evaluators = chooseEvaluators(options.evaluators);
  const thresholds = chooseThresholds(options.thresholds);
  const { references, problems, notes } = await collectReferences(options.paths, options.encoding);
  requireNone(problems, "Correct these rules and import them again.");
  return { references, evaluators, thresholds, notes };
}

async function addRules(
  workspace: Workspace,
  { references, evaluators, thresholds, notes }: Rules,
  options: ImportRulesOptions,
): Promise<CasesImported> {
  const { dataset, paths, indices, environment = "" } = options;
  const comparison = await readComparison(workspace, options);
  const { existing } = comparison;
  const scoring = { evaluators, thresholds, indices, mode: modeOf(existing, options) };
  const incoming = references.map(({ id, path, line, reference }, at) => {
    const json = JSON.stringify(ruleCase(id, reference, scoring));
    return { id, line: line ?? 1, row: at + 1, environment, json, place: { path, line } };
  });
  const { cases, notes: renamed } = compareCases(incoming, comparison);
  const conflicts = cases.flatMap(({ place, change }) =>
    change.kind === "conflict" ? { ...place, message: change.message } : [],
  );
  requireNone(conflicts, REPLACE_HINT);

  const judging = await chooseJudge(workspace, existing, evaluators, options);
  const stem = await stemOf(parse(paths[0] ?? "").base || "rules", existing, cases);
  const suite = { name: "rule-generation", mode: scoring.mode } as const;
  return {
    dataset,
    ...countChanges(cases),
    written: await writeCases(workspace, existing, stem, cases, judging.judge, suite),
    notes: [...notes, ...judging.notes, ...notesOn(references, scoring), ...renamed],
  };
}

/** A report names one suite and one mode, so a dataset cannot mix them. */
function modeOf({ plan }: Existing, { dataset, mode }: ImportRulesOptions): SuiteMode {
  const suite = plan?.suite;
  if (!suite) return mode ?? "default";
  if (suite.name === "rule-generation" && (mode ?? suite.mode) === suite.mode) return suite.mode;
  throw new GroundsealError(
    "usage",
    `${planPath(dataset)} follows the suite ${suite.name}, in its ${suite.mode} mode.`,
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
