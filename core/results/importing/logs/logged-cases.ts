import { isDeepStrictEqual } from "node:util";
import { Case } from "../../../../schemas/case.ts";
import { sha256 } from "../../../base/data.ts";
import { quote, unique } from "../../../base/values.ts";
import type { Findings } from "./findings.ts";
import type { LoggedRun } from "./logged-runs.ts";
import type { ImportLogsOptions } from "../options.ts";
import type { IncomingCase } from "../../../dataset/editing.ts";
import {
  criterionTemplate,
  type CriterionTemplate,
  type ImportCasesOptions,
} from "../../../grading/datasets.ts";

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

type Settings = Pick<ImportCasesOptions, "check" | "pattern" | "caseSensitive">;

const LETTER = String.raw`[\p{L}\p{N}]`;
const GAP = String.raw`[^\p{L}\p{N}]`;
const NEEDS_EVERY_KEY = /^(outputs|i?contains-all)$/;

/** The criteria that decide as the run's scorer did. Nothing if no check is known to. */
function criteriaFor(run: LoggedRun, check: string | undefined): CriterionTemplate[] | undefined {
  const keys = keysOf(run);
  const settings = check === undefined ? settingsFor(run, keys) : { check };
  if (!settings) return undefined;
  const template = criterionTemplate({ file: run.file, dataset: "", ...settings });
  if (template.check === "judge")
    return [{ ...template, reference: keys.join("\n\nAlso right:\n") }];
  if (template.check === "set") return [{ ...template, expected: keys.join(", ") }];
  if (NEEDS_EVERY_KEY.test(run.scorer?.name ?? ""))
    return keys.map((key, at) => ({ id: `output-${at + 1}`, ...template, expected: key }));
  const [expected, ...accept] = keys;
  return [{ ...template, expected, ...(accept.length > 0 && { accept }) }];
}

function keysOf({ expected = [] }: LoggedRun): string[] {
  return unique(expected.map((key) => key.trim()).filter((key) => key !== ""));
}

// The names and options are those of https://inspect.aisi.org.uk/scorers.html,
// but for promptfoo's assertions and tau-bench's `outputs`.
function settingsFor({ scorer, hasChoices }: LoggedRun, keys: string[]): Settings | undefined {
  const { name = hasChoices ? "choice" : "exact", options = {} } = scorer ?? {};
  const caseSensitive = options.ignore_case === false;
  switch (name) {
    case "exact":
      return { check: "exact" };
    case "equals":
      return { check: "exact", caseSensitive: true };
    case "contains":
    case "contains-any":
    case "contains-all":
      return { check: "contains", caseSensitive: true };
    case "icontains":
    case "icontains-any":
    case "icontains-all":
    case "outputs":
    case "includes":
      return { check: "contains", caseSensitive };
    case "choice":
      return { check: keys.length > 1 ? "set" : "choice" };
    case "answer":
      return { check: options.pattern === "letter" ? "choice" : "exact" };
    case "pattern":
      return typeof options.pattern === "string"
        ? { pattern: options.pattern, caseSensitive }
        : undefined;
    case "match":
      if (options.numeric === true) return { check: "number" };
      return { ...matching(options.location, keys), caseSensitive };
    case "factuality":
    case "model_graded_fact":
    case "model_graded_qa":
      return { check: "judge" };
    default:
      return undefined;
  }
}

/**
 * Takes as many words from the reply's end, or start, as the key has. The pattern does not spell
 * out the key, so that a wrong answer is read too and an audit can weigh it.
 */
function matching(location: unknown, keys: readonly string[]): Settings {
  if (location === "exact") return { check: "exact" };
  const words = keys.map((key) => key.split(new RegExp(`${GAP}+`, "u")));
  const [count = 1, other] = unique(words.map(({ length }) => length));
  if (location === "any" || other !== undefined || words.flat().includes(""))
    return { check: "contains" };
  const answer = `(${LETTER}+${count > 1 ? `(?:${GAP}+${LETTER}+){${count - 1}}` : ""})`;
  const [start, end] = [String.raw`(?<![\s\S])`, String.raw`(?![\s\S])`];
  return {
    pattern:
      location === "begin" ? `${start}${GAP}*${answer}` : `(?<!${LETTER})${answer}${GAP}*${end}`,
  };
}
