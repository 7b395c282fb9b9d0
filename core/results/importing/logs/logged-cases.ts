import { isDeepStrictEqual } from "node:util";
import { Case } from "../../../../schemas/case.ts";
import { sha256 } from "../../../base/system/hash.ts";
import { quote } from "../../../base/system/text.ts";
import type { Findings } from "./findings.ts";
import type { LoggedRun } from "./logged-runs.ts";
import type { ImportLogsOptions } from "./options.ts";
import { criteriaFor, keysOf } from "./scorer-criterion.ts";
import type { IncomingCase } from "../../../dataset/importing/compare-cases.ts";

const CHECK_HINT = "Choose the cases' check with --check.";
const APART_HINT = "Import each benchmark into its own dataset, or with its own --id-prefix.";

export interface LoggedCase extends IncomingCase {
  task: string;
  check: string;
}

/** The cases that the runs tell of, in the order of their ids, and the runs that have one. */
export function loggedCases(
  all: readonly LoggedRun[],
  { check, idPrefix = "" }: ImportLogsOptions,
  findings: Findings,
): { cases: LoggedCase[]; runs: LoggedRun[] } {
  const runs: LoggedRun[] = [];
  const firsts = new Map<string, LoggedRun>();
  for (const run of all) {
    if (run.asked === undefined || keysOf(run).length === 0) {
      findings.note(run, "skipped, as the log has no task or no key to make a case of");
      continue;
    }
    const id = run.caseId ?? idPrefix + sha256(run.asked).slice(0, 12);
    const first = firsts.get(id) ?? run;
    if (!isDeepStrictEqual(keysOf(first), keysOf(run)))
      findings.reject(run, `case ${quote(id)} has another key in ${first.file}`, APART_HINT);
    firsts.set(id, first.scorer || !run.scorer ? first : run);
    runs.push(run);
  }

  const { compare } = new Intl.Collator("en", { numeric: true });
  const sorted = [...firsts].sort(([left], [right]) => compare(left, right));
  const cases = sorted.flatMap(([id, run], index): LoggedCase[] => {
    const criteria = criteriaFor(run, check) ?? [];
    const [criterion] = criteria;
    if (!criterion) {
      findings.reject(run, `no check matches the scorer ${run.scorer?.name ?? ""}`, CHECK_HINT);
      return [];
    }
    if (run.scorer?.options?.hasOtherAssertions)
      findings.note(run, "with several assertions, of which the case takes the first with a key");
    const { asked: task = "" } = run;
    const content = { id, task: { input: task }, truth: { criteria } };
    for (const { path, message } of Case.safeParse(content).error?.issues ?? [])
      findings.reject(run, `${path.join(".")}: ${message}`, "Import the cases from a table.");
    const place = { line: index + 1, row: index + 1, environment: "" };
    return [{ id, ...place, json: JSON.stringify(content), task, check: criterion.check }];
  });
  return { cases, runs };
}
