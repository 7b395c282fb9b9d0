import { isDeepStrictEqual } from "node:util";
import { KeyedCriterion } from "../../../../schemas/criterion.ts";
import type { Scoring } from "../../../../schemas/trace.ts";
import { isObject } from "../../../base/data.ts";
import { unique } from "../../../base/values.ts";
import {
  criterionTemplate,
  type CriterionTemplate,
  type ImportCasesOptions,
} from "../../../grading/datasets.ts";
import { expression, gradeReply } from "../../../grading/checks.ts";
import type { LoggedRun } from "./logged-runs.ts";

type Settings = Pick<ImportCasesOptions, "check" | "pattern" | "caseSensitive">;

const LETTER = String.raw`[\p{L}\p{N}]`;
const GAP = String.raw`[^\p{L}\p{N}]`;
const NEEDS_EVERY_KEY = /^(outputs|i?contains-all)$/;
const DRAFT_07 = "http://json-schema.org/draft-07/schema#";
/** Among a run's results, the one that says whether it passed them all. */
const ALL = "all";

export interface Terms {
  /** In place of the check that matches the headline scorer. */
  check?: string;
  /** Without one, a model's grading is left to the log, unless it is the headline scorer. */
  hasJudge: boolean;
}

/** The criteria for the headline scorer alone. Nothing if it has no key, or no check matches it. */
export function headlineCriteria(run: LoggedRun, check?: string): CriterionTemplate[] {
  return keyedCriteria(run, run.scorer, keysOf(run), check);
}

/** Criteria for all that the run was held to. What no check expresses is decided by the log. */
export function criteriaFor(run: LoggedRun, { check, hasJudge }: Terms): CriterionTemplate[] {
  const scorings = numbered(run.scorings ?? []);
  if (!run.scorings || (scorings.length === 0 && !run.scorer)) return headlineCriteria(run, check);
  const headline = scorings.find(
    ({ name, expected }) => name === run.scorer?.name && isDeepStrictEqual(expected, run.expected),
  );
  const first = headline || check !== undefined ? headlineCriteria(run, check) : [];
  const isFaithful = check !== undefined || headline?.options?.match_all !== true;
  const others = scorings
    .filter((scoring) => scoring !== headline || first.length === 0 || !isFaithful)
    .flatMap((scoring) => {
      const own = expressed(run, scoring).filter((one) => hasJudge || one.check !== "judge");
      const criteria = own.length > 0 ? own : [loggedCriterion(scoring.id)];
      // Ids are kept apart from the headline's, which are the checks' defaults.
      const id = first.length > 0 ? `also-${scoring.id}` : scoring.id;
      return criteria.map((one, at) => ({ ...one, id: at > 0 ? `${id}.${at + 1}` : id }));
    });
  return first.length + others.length > 0 ? [...first, ...others] : headlineCriteria(run, check);
}

/** Whether the log fails the run only on scorers that our checks, which read more freely, pass. */
export function passesOnlyHere(run: LoggedRun): boolean {
  const { failedOutput, asked: input = "", scorings = [] } = run;
  if (failedOutput === undefined) return false;
  const passes = (template: CriterionTemplate): boolean => {
    const criterion = KeyedCriterion.safeParse(template).data;
    return (
      criterion !== undefined && gradeReply(criterion, failedOutput, { input }).outcome === "pass"
    );
  };
  return scorings
    .filter(({ passed }) => passed === false)
    .map((scoring) => expressed(run, scoring))
    .every((criteria) => criteria.length > 0 && criteria.every(passes));
}

/** For a case whose runs were not all held to the same, or that our checks alone would ease. */
export const PASSED_ALL = loggedCriterion(ALL);

/** What the harness said of a run, by the names that `logged` criteria use. */
export function scoredBy({ scorings = [] }: Pick<LoggedRun, "scorings">): Record<string, boolean> {
  const known = numbered(scorings).flatMap(({ id, passed }) =>
    passed === undefined ? [] : [[id, passed] as const],
  );
  const all = known.every(([, passed]) => passed);
  const isDecided = !all || (known.length > 0 && known.length === scorings.length);
  return { ...Object.fromEntries(known), ...(isDecided && { [ALL]: all }) };
}

export function keysOf({ expected = [] }: Pick<LoggedRun, "expected">): string[] {
  return unique(expected.map((key) => key.trim()).filter((key) => key !== ""));
}

function loggedCriterion(scorer: string): CriterionTemplate {
  return { check: "logged", scorer };
}

function numbered(scorings: readonly Scoring[]): (Scoring & { id: string })[] {
  const counts = new Map([[ALL, 1]]);
  return scorings.map((scoring) => {
    const count = (counts.get(scoring.name) ?? 0) + 1;
    counts.set(scoring.name, count);
    return { ...scoring, id: count > 1 ? `${scoring.name}#${count}` : scoring.name };
  });
}

function expressed(run: LoggedRun, scoring: Scoring): CriterionTemplate[] {
  const { name, expected, options = {} } = scoring;
  if (!expected || options.match_all === true) return [];
  if (name === "is-json" || name === "contains-json")
    return expected.length > 0 ? [] : jsonCriteria(name, options.schema);
  const [value = ""] = expected;
  if (name === "llm-rubric") return value.trim() ? [{ check: "judge", criterion: value }] : [];

  const positive = name.replace(/^not-/, "");
  const absent = positive !== name;
  const isKeyed = !absent && positive !== "regex" && positive !== "starts-with";
  const pattern = isKeyed ? options.pattern : patternFor(positive, expected);
  // Python's expressions are not all JavaScript's.
  if (typeof pattern === "string" && expression(pattern, "") instanceof SyntaxError) return [];
  if (isKeyed) return keyedCriteria(run, scoring, keysOf(scoring));
  if (!pattern) return [];
  const caseSensitive = !positive.startsWith("icontains");
  return [{ check: "regex", pattern, ...(absent && { absent }), caseSensitive }];
}

/** An expression that matches wherever one of promptfoo's assertions holds. */
function patternFor(name: string, values: readonly string[]): string | undefined {
  const literals = values.map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const [literal, other] = literals;
  if (literal === undefined) return undefined;
  if (/^i?contains-any$/.test(name)) return literals.join("|");
  if (/^i?contains-all$/.test(name)) return `^${literals.map((one) => `(?=[^]*${one})`).join("")}`;
  if (other !== undefined) return undefined;
  if (name === "regex") return values[0];
  if (name === "starts-with") return `^${literal}`;
  if (name === "equals") return `^${literal}$`;
  return /^i?contains$/.test(name) ? literal : undefined;
}

/** promptfoo reads schemas as draft-07, and finds only objects amid prose. */
function jsonCriteria(name: string, given: unknown): CriterionTemplate[] {
  const schema: Record<string, unknown> = isObject(given) ? { $schema: DRAFT_07, ...given } : {};
  if (name === "is-json") return [{ check: "json-schema", schema, whole: true }];
  const { type = "object" } = schema;
  return type === "object" ? [{ check: "json-schema", schema: { ...schema, type } }] : [];
}

function keyedCriteria(
  run: LoggedRun,
  scorer: LoggedRun["scorer"],
  keys: string[],
  check?: string,
): CriterionTemplate[] {
  const settings = check === undefined ? settingsFor(scorer, keys, run.hasChoices) : { check };
  if (!settings || keys.length === 0) return [];
  const template = criterionTemplate({ file: run.file, dataset: "", ...settings });
  if (template.check === "judge")
    return [{ ...template, reference: keys.join("\n\nAlso right:\n") }];
  if (template.check === "set") return [{ ...template, expected: keys.join(", ") }];
  if (NEEDS_EVERY_KEY.test(scorer?.name ?? ""))
    return keys.map((key, at) => ({ id: `output-${at + 1}`, ...template, expected: key }));
  const [expected, ...accept] = keys;
  return [{ ...template, expected, ...(accept.length > 0 && { accept }) }];
}

// The names and options are those of https://inspect.aisi.org.uk/scorers.html,
// but for promptfoo's assertions and tau-bench's `outputs`.
function settingsFor(
  scorer: LoggedRun["scorer"],
  keys: string[],
  hasChoices: boolean,
): Settings | undefined {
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
