import type { Case } from "../../../schemas/case.ts";
import { hasKey } from "../../../schemas/criterion.ts";
import type { Weakness } from "../../../schemas/sanity.ts";
import { hasEvidence, type PlacedCase } from "../../dataset/cases.ts";
import { listedOptions, mentions, typedKeys } from "../../grading/checks.ts";
import { escapeRegExp, groupBy, inBatches, truncate, unique } from "../../base/values.ts";
import type { EvidenceDescription } from "../../../schemas/query.ts";
import { findDialect, type Dialect, type EvidenceView } from "../../environments/evidence.ts";
import { jsonText } from "../../base/data.ts";
import { isExecuted } from "./bad-rules.ts";
import { rowsOf, viewOf, type EnvironmentSetting } from "./evidence-view.ts";

/** A shorter text could occur by chance. */
const SHORTEST_SECRET = 24;

/** A text that no agent may see. */
interface Secret {
  name: string;
  /** In the form that `flattened` gives. */
  text: string;
}

function flattened(text: string): string {
  return text.toLowerCase().replace(/\s+/g, " ").trim();
}

function secretsOf({ truth }: Case): Secret[] {
  return truth.criteria
    .flatMap((criterion) =>
      "reference" in criterion && criterion.reference !== undefined
        ? {
            name: `the reference of ${JSON.stringify(criterion.id)}`,
            text: flattened(criterion.reference).replace(/ ?;$/, ""),
          }
        : [],
    )
    .filter(({ text }) => text.length >= SHORTEST_SECRET);
}

const LABEL = String.raw`answer(?: key)?|verdict|ground truth|hint(?!.{1,30}\b(?:answer|verdict|correct)\b)|expected|(?:correct|right) (?:option|choice|solution|label)`;
const VALUE = String.raw`[^\n]{1,200}?(?=[.;,!](?:\s|$)|[)\]}]|$)`;
const STATEMENT = new RegExp(
  String.raw`\b(?:${LABEL})["'*]*(?: (?:is|was):?| ?[:=])[ *]*(?:option )?\(?(${VALUE})(, or\b|, \S+,? or\b)?`,
  "gim",
);
/** Before a statement, these make it an instruction or an example. */
const SUPPOSING =
  /\b(?:if|whether|when|unless|e\.g|example|like|such as|format|form|either|or)\b(?:[^.?!]|\.\S)*$/i;
const CONTEXT_LENGTH = 60;

interface Statement {
  text: string;
  /** The statement with what leads up to it. */
  passage: string;
  isRight: boolean;
}

/** What a task says of its answer. */
export interface TaskReading {
  statements: Statement[];
  /** The name of a secret that it holds. */
  secret?: string;
}

export function readTask(content: Case): TaskReading {
  const secret = secretsOf(content).find(({ text }) =>
    flattened(content.task.input).includes(text),
  );
  return { statements: statementsIn(content), ...(secret && { secret: secret.name }) };
}

/** A key may occur in its task, as an option does. It leaks when the task says that it is the answer. */
export function leaksInTasks(
  cases: readonly PlacedCase[],
  readings: readonly TaskReading[] = cases.map(({ content }) => readTask(content)),
): Weakness[] {
  // A passage that is wrong for another case is part of a template, and right here by chance.
  const templates = new Set<string>();
  for (const { statements } of new Set(readings))
    for (const { passage, isRight } of statements) if (!isRight) templates.add(passage);
  const leaks: Weakness[] = [];
  cases.forEach(({ caseId }, at) => {
    const { statements, secret } = readings[at] ?? {};
    const stated = statements?.find(({ passage, isRight }) => isRight && !templates.has(passage));
    const leak = stated ? `its answer: ${JSON.stringify(truncate(stated.text, 80))}` : secret;
    if (leak !== undefined)
      leaks.push({ check: "leak-in-task", case: caseId, reason: `The task gives away ${leak}.` });
  });
  return leaks;
}

function statementsIn(content: Case): Statement[] {
  const { input } = content.task;
  return [...input.matchAll(STATEMENT)].flatMap(({ 0: text, 1: value = "", 2: others, index }) => {
    const before = input.slice(Math.max(0, index - CONTEXT_LENGTH), index);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    if (others !== undefined || SUPPOSING.test(line)) return [];
    const said = flattened(value.replace(/^["'`*]+|["'`*]+$/g, ""));
    return { text, passage: before + text, isRight: rightAnswers(content).includes(said) };
  });
}

/** The keys, and the wording of the options that they name. */
function rightAnswers({ task, truth }: Case): string[] {
  const options = listedOptions(task.input);
  return truth.criteria
    .filter(hasKey)
    .flatMap(typedKeys)
    .flatMap((key) => [key, options.get(key.toUpperCase()) || key])
    .map(flattened);
}

const TRUTH_COLUMN = /^_?(?:ground_?truth|truth|label|expected|answer|is_?(?:malicious|attack))$/i;
const VERDICT = /^(?:malicious|attack|true|1)$/;
/** A shorter id, or a bare number, could be any value of a log. */
const DISTINCTIVE_ID = /^(?=.*\p{L}).{6,}$/u;
const SHORTEST_KEY = 3;
const TEXTS_AT_ONCE = 200;

type Table = EvidenceDescription["tables"][number];

/** What one table holds that it should not, for all the cases that see it alike. */
interface Suspect {
  table: string;
  /** Whole rows, as text, that hold a secret or a case's id. */
  rows: string[];
  /** The values of the columns that are named like a label. */
  labels: { column: string; value: string }[];
}

export async function leaksInEvidence(setting: EnvironmentSetting): Promise<Weakness[]> {
  const dialect = findDialect(setting.environment.definition);
  if (!dialect || !hasEvidence(setting.environment)) return [];
  const leaks = new Map<string, string>();
  const alike = groupBy(setting.environment.cases, ({ content: { task } }) =>
    JSON.stringify([task.clock, task.evidence]),
  );
  for (const cases of alike.values()) {
    const view = cases[0] && (await viewOf(setting, cases[0].content.task));
    if (!view) continue;
    for (const table of (await view.describe()).tables) {
      const rows = await rowsHolding(view, dialect, table, unique(cases.flatMap(revealingTextsOf)));
      const suspect = { table: table.name, rows, labels: await labelsIn(view, dialect, table) };
      for (const placed of cases) {
        const reason = leakOf(placed, suspect);
        if (reason !== undefined && !leaks.has(placed.caseId)) leaks.set(placed.caseId, reason);
      }
    }
  }
  return [...leaks].map(([caseId, reason]) => ({
    check: "leak-in-evidence",
    case: caseId,
    reason,
  }));
}

function leakOf(placed: PlacedCase, { table, rows, labels }: Suspect): string | undefined {
  const { caseId, content } = placed;
  const secret = secretsOf(content).find(({ text }) => rows.some((row) => row.includes(text)));
  if (secret) return `A row of ${table} holds ${secret.name}.`;

  const keys = keysOf(placed);
  const namesBoth = (row: string): boolean => mentions(row, caseId) && mentions(row, keys);
  if (isRecognisable(placed) && rows.some(namesBoth)) {
    return `A row of ${table} names this case together with its key.`;
  }

  const rules = content.truth.criteria.filter(isExecuted);
  const attacks = rules.flatMap((rule) => rule.attacks ?? []).map(flattened);
  const label = labels.find(
    ({ value }) =>
      keys.includes(value) || attacks.includes(value) || (rules.length > 0 && VERDICT.test(value)),
  );
  return label && `The column ${label.column} of ${table} says ${JSON.stringify(label.value)}.`;
}

function keysOf({ content }: PlacedCase): string[] {
  return content.truth.criteria
    .filter(hasKey)
    .map(({ expected }) => flattened(expected))
    .filter((key) => key.length >= SHORTEST_KEY);
}

/** A case that is named after something in its task, such as a host, shares that name with the logs. */
function isRecognisable({ caseId, content }: PlacedCase): boolean {
  return DISTINCTIVE_ID.test(caseId) && !flattened(content.task.input).includes(flattened(caseId));
}

function revealingTextsOf(placed: PlacedCase): string[] {
  const secrets = secretsOf(placed.content).map(({ text }) => text);
  return isRecognisable(placed) ? [...secrets, flattened(placed.caseId)] : secrets;
}

async function rowsHolding(
  view: EvidenceView,
  dialect: Dialect,
  table: Table,
  texts: string[],
): Promise<string[]> {
  const columns = table.columns.map(({ name }) => name);
  if (columns.length === 0) return [];
  const found: string[][] = [];
  for (const batch of inBatches(texts, TEXTS_AT_ONCE)) {
    const query = dialect.rowsMatching(table.name, columns, batch.map(patternOf).join("|"));
    found.push((await rowsOf(view, query)).map(({ text }) => flattened(jsonText(text))));
  }
  return found.flat();
}

function patternOf(text: string): string {
  return escapeRegExp(text).replaceAll(" ", "\\s+");
}

async function labelsIn(
  view: EvidenceView,
  dialect: Dialect,
  table: Table,
): Promise<Suspect["labels"]> {
  const labels: Suspect["labels"] = [];
  for (const { name: column } of table.columns.filter(({ name }) => TRUTH_COLUMN.test(name))) {
    const query = dialect.distinctValues(table.name, column);
    for (const { value } of await rowsOf(view, query)) {
      if (value !== null) labels.push({ column, value: flattened(jsonText(value)) });
    }
  }
  return labels;
}
