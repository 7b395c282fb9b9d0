import { isDeepStrictEqual } from "node:util";
import { Case, Truth } from "../../../../schemas/case.ts";
import { sha256 } from "../../../base/data.ts";
import { groupBy, quote, truncate, unique } from "../../../base/values.ts";
import type { PlacedCase } from "../../../dataset/cases.ts";
import type { IncomingCase } from "../../../dataset/editing.ts";
import type { CriterionTemplate } from "../../../grading/datasets.ts";
import type { Findings } from "./findings.ts";
import {
  criteriaFor,
  headlineCriteria,
  keysOf,
  PASSED_ALL,
  passesOnlyHere,
  type Terms,
} from "./logged-criteria.ts";
import type { LoggedRun } from "./logged-runs.ts";

const CHECK_HINT = "Choose the cases' check with --check.";
const APART_HINT = "Import each benchmark into its own dataset, or with its own --id-prefix.";

export interface LoggedCase extends IncomingCase {
  task: string;
  checks: string[];
}

export interface CaseTerms extends Terms {
  idPrefix?: string;
  /** The cases that the dataset has already. */
  present: ReadonlyMap<string, PlacedCase>;
}

/** The cases that the runs tell of, in the order of their ids, and the runs that have one. */
export function loggedCases(
  all: readonly LoggedRun[],
  terms: CaseTerms,
  findings: Findings,
): { cases: LoggedCase[]; runs: LoggedRun[] } {
  const idOf = (run: LoggedRun): string =>
    run.caseId ?? (terms.idPrefix ?? "") + sha256(run.asked ?? "").slice(0, 12);
  const runs = all.filter((run) => {
    if (run.asked !== undefined && (hasKey(run) || criteriaFor(run, terms).some(isOurs)))
      return true;
    const names = truncate((run.scorings ?? []).map(({ name }) => name).join(", "), 200);
    const heldTo = run.asked !== undefined && names !== "" ? `, only ${names}` : "";
    findings.note(run, `skipped, as the log has no task or no key to make a case of${heldTo}`);
    return false;
  });

  const { compare } = new Intl.Collator("en", { numeric: true });
  const sorted = [...groupBy(runs, idOf)].sort(([left], [right]) => compare(left, right));
  const cases = sorted.flatMap(([id, own], index): LoggedCase[] => {
    const keyed = own.filter(hasKey);
    const run = keyed.find(({ scorer }) => scorer) ?? keyed[0] ?? own[0];
    if (!run) return [];
    for (const other of keyed.filter((one) => !isDeepStrictEqual(keysOf(one), keysOf(run))))
      findings.reject(other, `case ${quote(id)} has another key in ${run.file}`, APART_HINT);

    const criteria = criteriaOfCase(run, own, terms.present.get(id), terms, findings);
    if (!criteria.some(isOurs) && headlineCriteria(run, terms.check).length === 0) {
      findings.reject(run, `no check matches the scorer ${run.scorer?.name ?? ""}`, CHECK_HINT);
      return [];
    }
    const { asked: task = "" } = run;
    const content = { id, task: { input: task }, truth: { criteria } };
    for (const { path, message } of Case.safeParse(content).error?.issues ?? [])
      findings.reject(run, `${path.join(".")}: ${message}`, "Import the cases from a table.");
    const place = { line: index + 1, row: index + 1, environment: "" };
    const checks = criteria.map(({ check }) => check);
    return [{ id, ...place, json: JSON.stringify(content), task, checks }];
  });
  return { cases, runs };
}

/** A case that an earlier import made of the same log stays as it is, since it may be pinned. */
function criteriaOfCase(
  run: LoggedRun,
  runs: readonly LoggedRun[],
  present: PlacedCase | undefined,
  terms: Terms,
  findings: Findings,
): CriterionTemplate[] {
  const heldTo = ({ scorings = [] }: LoggedRun): string =>
    JSON.stringify(scorings.map(({ name, options, expected }) => [name, options, expected]));
  const differ = runs.some((other) => other.scorings?.length && heldTo(other) !== heldTo(run));
  const eased = terms.check === undefined ? runs.filter(passesOnlyHere) : [];
  // A lone scorer gives way to our check, so that the case can be run here and its key resolved.
  const isHeld = differ || (eased.length > 0 && (run.scorings?.length ?? 0) > 1);
  const under = (hasJudge: boolean, heldToLog: boolean): CriterionTemplate[] => [
    ...criteriaFor(run, { ...terms, hasJudge }),
    ...(heldToLog ? [PASSED_ALL] : []),
  ];
  const isPresent = (criteria: CriterionTemplate[]): boolean =>
    present !== undefined &&
    isDeepStrictEqual(Truth.safeParse({ criteria }).data, present.content.truth);

  const wanted = under(terms.hasJudge, isHeld);
  const full =
    present &&
    unique([isHeld, differ, true])
      .flatMap((heldToLog) => [under(true, heldToLog), under(false, heldToLog)])
      .find(isPresent);
  const headline = headlineCriteria(run, terms.check);
  if (!full && isPresent(headline)) {
    const advice = "which stays so, and may pass what the log failed; a new dataset would get all";
    findings.note(run, `of a case that has only one of the log's scorers, ${advice}`);
    return headline;
  }
  const criteria = full ?? wanted;
  for (const one of criteria.includes(PASSED_ALL) ? [] : eased)
    findings.note(one, "that the log fails may pass here, as our checks read a reply more freely");
  for (const { scorer } of criteria.filter((criterion) => !isOurs(criterion))) {
    const what =
      scorer === PASSED_ALL.scorer
        ? `assertions that ${differ ? "differ from run to run" : "fail a reply for its wording"}`
        : truncate(String(scorer), 80);
    findings.note(
      run,
      `with ${what}, which no check here expresses: the log's own result decides it, and a run without one is unsettled`,
    );
  }
  return criteria;
}

function hasKey(run: LoggedRun): boolean {
  return keysOf(run).length > 0;
}

function isOurs({ check }: CriterionTemplate): boolean {
  return check !== "logged";
}
