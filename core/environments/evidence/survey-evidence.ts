import type { Problem } from "../../../schemas/error.ts";
import type { Task } from "../../../schemas/case.ts";
import {
  conditionsOf,
  type Conditions,
  type Dataset,
  type Environment,
} from "../../dataset/cases.ts";
import { describeProblem, GroundsealError } from "../../base/errors.ts";
import { groupBy, plural } from "../../base/values.ts";
import { datasetPath, definitionPath } from "../../base/workspace.ts";
import type { EvidenceView, Survey, TimeSpan } from "../engine/engine.ts";
import { requireFreeNames } from "../simulator/names.ts";
import type { Evidence } from "./evidence.ts";

export interface Validation {
  /** These stop the environment. */
  problems: Problem[];
  warnings: Problem[];
}

/** Loads what every case will see. */
export async function surveyEvidence(
  evidence: Evidence,
  dataset: Dataset,
  environment: Environment,
): Promise<Validation> {
  const shared = conditionsOf(environment);
  const engine = evidence.engineOf(environment);
  const survey = (conditions: Conditions): Promise<Survey[]> =>
    engine.survey(dataset.snapshot, conditions);
  const problems = new Map<string, Problem>();
  const warnings: Problem[] = [];
  const notes = new Map<string, Problem>();
  async function open(conditions: Conditions): Promise<EvidenceView> {
    const view = await engine.open(dataset.snapshot, conditions);
    for (const note of view.notes ?? []) notes.set(describeProblem(note), note);
    return view;
  }
  let isAway = false;
  async function attempt(
    place: Omit<Problem, "message">,
    check: () => Promise<string[]>,
  ): Promise<void> {
    if (isAway) return;
    try {
      warnings.push(...(await check()).map((message) => ({ ...place, message })));
    } catch (error) {
      if (!(error instanceof GroundsealError)) throw error;
      if (error.problems.length === 0) {
        // A service that is away says nothing against the files, and a run meets it as a fault.
        if (!shared.service) throw error;
        warnings.push({ ...place, message: `its evidence was not checked. ${error.message}` });
        isAway = true;
      }
      for (const problem of error.problems) problems.set(describeProblem(problem), problem);
    }
  }

  await attempt({ path: definitionPath(dataset.name, environment.name) }, async () => {
    const view = await open(shared);
    if (view.simulate) requireFreeNames(dataset, environment, await view.describe());
    return environmentWarnings(environment, await survey(shared));
  });
  if (problems.size > 0) return { problems: [...problems.values()], warnings };

  const alike = groupBy(environment.cases, ({ content: { task } }) =>
    JSON.stringify([task.clock, task.window, task.evidence]),
  );
  for (const [first, ...others] of alike.values()) {
    if (!first) continue;
    const { task } = first.content;
    const who = `case ${first.caseId}${others.length > 0 ? ` and ${plural(others.length, "other")}` : ""}`;
    await attempt({ path: datasetPath(dataset.name, first.path), line: first.line }, async () => {
      const conditions = conditionsOf(environment, task);
      // Added files can change a column's type, and so break a view.
      if (task.evidence) await open(conditions);
      const found = [
        ...emptyWindow(task, conditions, await survey(conditions)),
        ...(task.evidence ? strayEvidence(task, await survey(onlyAdded(conditions))) : []),
      ];
      return found.map((message) => `${who}: ${message}`);
    });
  }
  return { problems: [...problems.values()], warnings: [...notes.values(), ...warnings] };
}

function onlyAdded(conditions: Conditions): Conditions {
  const added = conditions.tables.filter(({ files }) => files.length > 1);
  return {
    ...conditions,
    tables: added.map((table) => ({ ...table, files: table.files.slice(1) })),
  };
}

function environmentWarnings(
  { definition: { clock }, cases }: Environment,
  surveys: Survey[],
): string[] {
  const isClockless = clock === undefined && cases.some(({ content }) => !content.task.clock);
  return [
    ...(isClockless ? ["it has no `clock`, so now() is the real time and answers will drift"] : []),
    ...surveys.flatMap(({ table, timeColumn, laterRows }) => {
      if (laterRows > 0) return `${table}: the clock hides ${plural(laterRows, "later row")}`;
      if (timeColumn !== undefined || isClockless) return [];
      return `${table}: no field is known to hold the time, so the clock hides nothing. Set \`time\` to a field, or to false`;
    }),
  ];
}

/** What all cases share is expected to reach beyond one case's window, but it must reach into it. */
function emptyWindow({ clock, window }: Task, conditions: Conditions, surveys: Survey[]): string[] {
  const timed = surveys.filter(({ span, laterRows }) => span !== undefined || laterRows > 0);
  if (timed.length === 0 || (clock ?? window) === undefined) return [];
  const { from, to } = boundsOf(window);
  const overlaps = ({ span }: Survey): boolean =>
    span !== undefined && Date.parse(span.latest) >= from && Date.parse(span.earliest) <= to;
  if (timed.some(overlaps)) return [];
  const spans = timed.flatMap(({ table, span }) => (span ? `${table} ${showSpan(span)}` : []));
  return spans.length === 0
    ? [`all the evidence is later than its clock, ${conditions.clock ?? ""}`]
    : [`all the evidence lies outside its window: ${spans.join("; ")}`];
}

function strayEvidence({ window }: Task, added: Survey[]): string[] {
  const { from, to } = boundsOf(window);
  return added.flatMap(({ table, span, laterRows }) => [
    ...(laterRows > 0
      ? [`its clock hides ${plural(laterRows, "row")} that it adds to ${table}`]
      : []),
    ...(span && (Date.parse(span.earliest) < from || Date.parse(span.latest) > to)
      ? [`what it adds to ${table} ${showSpan(span)}, which goes outside its window`]
      : []),
  ]);
}

function boundsOf(window: Task["window"]): { from: number; to: number } {
  return {
    from: window ? Date.parse(window.from) : -Infinity,
    to: window?.to === undefined ? Infinity : Date.parse(window.to),
  };
}

function showSpan({ earliest, latest }: TimeSpan): string {
  return `runs from ${earliest} to ${latest}`;
}
