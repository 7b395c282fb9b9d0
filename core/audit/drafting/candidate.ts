import { stringify } from "yaml";
import type { CaseInput } from "../../../schemas/case.ts";
import type { Located, Solution } from "../../../schemas/drafting.ts";
import type { Step } from "../../../schemas/transcript.ts";
import { caseNamed, environmentNamed, taskOf, type VerifiedDataset } from "../../dataset/cases.ts";
import { loadDataset } from "../../grading/datasets.ts";
import {
  beforeMutation,
  draftedLabelsFolder,
  type Event,
  type EventId,
} from "../../grading/detections.ts";
import { ID_SEPARATOR } from "../../environments/evidence.ts";
import { describeProblem } from "../../base/errors.ts";
import { gradersOf, gradeRun } from "../../grading/grades.ts";
import type { Setting } from "../../grading/checks.ts";
import { provisionalSnapshot, withChanges, type Changes } from "../../dataset/integrity.ts";
import { attacksOf } from "./attacks.ts";
import { Invalid, type CaseContext, type EnvironmentContext } from "./context.ts";
import type { Grade } from "../../../schemas/grade.ts";

/** The events that a case is about. */
export interface Finding extends Located {
  /** Never empty, and in the order of their ids. */
  events: Map<EventId, Event>;
  /** Those that nobody has labelled yet. */
  unlabelled: EventId[];
}

export type Criteria = CaseInput["truth"]["criteria"];

/** By path in the environment. */
export type DraftFiles = Map<string, string>;

export function labelSourceOf(brief: CaseContext["brief"]): "model-labelled" | "from-brief" {
  return brief.content.query === undefined ? "model-labelled" : "from-brief";
}

export function filesOf(
  context: CaseContext,
  finding: Finding,
  input: string,
  criteria: Criteria,
): DraftFiles {
  const { caseId, content: brief } = context.brief;
  const { name, idFields, labels } = context.scope.table;
  const files: DraftFiles = new Map();
  const attacks = attacksOf(caseId, finding.events);
  const rows = finding.unlabelled.map((id) => {
    const values = id.split(ID_SEPARATOR);
    const columns = [labels.id ?? idFields].flat();
    return JSON.stringify({
      ...Object.fromEntries(columns.map((column, index) => [column, values[index]])),
      [labels.label ?? "label"]: finding.verdict,
      [labels.attack ?? "attack"]: finding.verdict === "malicious" ? attacks.get(id) : "",
      source: labelSourceOf(context.brief),
    });
  });
  if (rows.length > 0) {
    files.set(`${draftedLabelsFolder(name)}/${caseId}.jsonl`, `${rows.join("\n")}\n`);
  }
  const { type, tier, defectClasses, scenario: notes } = brief;
  const task = taskOf(brief, input);
  const content: CaseInput = {
    id: caseId,
    type,
    tier,
    defectClasses,
    notes,
    task,
    truth: { criteria },
  };
  const heading = `# Drafted from its brief (${labelSourceOf(context.brief)}). Once edited, it is never drafted again.\n`;
  const yaml = stringify(content, { aliasDuplicateObjects: false, lineWidth: 0 });
  return files.set(`cases/${caseId}.yaml`, heading + yaml);
}

export function datasetWith(
  { statements }: EnvironmentContext,
  { snapshot }: VerifiedDataset,
  environment: string,
  changes: Changes,
): Promise<VerifiedDataset> {
  return loadDataset(provisionalSnapshot(withChanges(snapshot, environment, changes), statements));
}

/** The case as it would stand once written, read back by the loader that everything else uses. */
export async function settingOf(context: CaseContext, files: DraftFiles): Promise<Setting> {
  const { workspace, resources, brief } = context;
  const { name } = context.environment;
  const dataset = await datasetWith(context, context.dataset, name, files);
  const environment = environmentNamed(dataset, name);
  const { problems } = beforeMutation(environment);
  if (problems.length > 0) throw new Invalid(problems.map(describeProblem).join("; "));
  const placed = caseNamed(dataset, brief.caseId);
  return { workspace, resources, dataset, environment, placed, isDraft: true };
}

/** Runs the solution's queries, and grades it as any run is graded. */
export async function requirePass(
  context: CaseContext,
  files: DraftFiles,
  solution: Solution,
): Promise<void> {
  const setting = await settingOf(context, files);
  if (solution.queries.length > context.dataset.plan.limits.queries) {
    throw new Invalid("The reference makes more queries than the plan allows a run.");
  }
  const steps: Step[] = [];
  for (const query of solution.queries) {
    const outcome = await context.scope.view.query(query);
    if (!outcome.ok) throw new Invalid(`A query of the reference fails. ${outcome.message}`);
    const { result } = outcome;
    steps.push({ kind: "tool", at: 0, seconds: 0, tool: "query", input: { query }, result });
  }
  const { caseId, taskHash } = setting.placed;
  const run = { caseId, taskHash, variantHash: "", round: 1, output: solution.reply, steps };
  const isNoPass = ({ outcome }: Grade): boolean => outcome !== "pass";
  const decisions = await gradeRun(await gradersOf(setting), run, isNoPass);
  const failed = decisions.map(({ grade }) => grade).find(isNoPass);
  if (failed) throw new Invalid(`The reference does not pass its criteria. ${failed.reason ?? ""}`);
}
