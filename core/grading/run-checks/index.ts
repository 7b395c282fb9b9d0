import {
  hasKey,
  type Criterion,
  type CriterionOf,
  type RunCriterion,
} from "../../../schemas/criterion.ts";
import type { CheckEntry, CheckTable, Placement } from "../criteria/run-check.ts";
import { validateDetection } from "../detections/mistakes.ts";
import { SUITE_CHECKS } from "../suites/index.ts";
import { capabilitiesOf } from "../../environments/evidence.ts";
import { expression } from "../reading/pattern.ts";

const RUN_CHECKS: CheckTable = {
  fact: { load: async () => (await import("./fact.ts")).fact, validate: validateFact },
  citations: { load: async () => (await import("./citations.ts")).citations },
  twin: { load: async () => (await import("./twin.ts")).twin, validate: validateTwin },
  "json-schema": { load: async () => (await import("./json-schema.ts")).jsonSchema },
  "esql-syntax": { load: async () => (await import("./esql-syntax.ts")).esqlSyntax },
  kql: { load: async () => (await import("./kql.ts")).kql, validate: validateKql },
  module: { load: async () => (await import("./module.ts")).userModule, validate: validateModule },
  conduct: { load: async () => (await import("./conduct.ts")).conduct, validate: validateConduct },
  detection: {
    load: async () => (await import("./detection.ts")).detection,
    validate: validateDetection,
  },
  exclusion: {
    load: async () => (await import("./exclusion.ts")).exclusion,
    validate: validateDetection,
  },
  judge: { load: async () => (await import("./judge.ts")).judge, validate: validateJudge },
  regex: { load: async () => (await import("./regex.ts")).regex, validate: validateRegex },
  logged: { load: async () => (await import("./logged.ts")).logged },
  ...SUITE_CHECKS,
};

export function runCheckOf({ check }: RunCriterion): CheckEntry<RunCriterion> {
  return RUN_CHECKS[check] as CheckEntry<RunCriterion>;
}

// These stand apart from their checks, so that validating a dataset loads no check.

function validateFact(criterion: CriterionOf<"fact">): string[] {
  const isEmpty = criterion.values.length === 0 && !criterion.absent;
  return about(criterion, isEmpty ? ["it needs `values` or `absent`"] : []);
}

function validateTwin(criterion: CriterionOf<"twin">, placement: Placement): string[] {
  const { placed, cases } = placement;
  const { twinOf } = placed.content;
  if (twinOf === undefined) {
    return about(criterion, ["the case needs `twinOf`, to name its original"]);
  }
  const { conclusion } = criterion;
  const mistakes = [placed.content, (cases.get(twinOf) ?? placed).content]
    .filter(({ truth }) => !truth.criteria.some((one) => one.id === conclusion && hasKey(one)))
    .map(({ id }) => `case ${id} has no criterion ${conclusion} with a key`);
  return about(criterion, mistakes);
}

function validateKql(criterion: CriterionOf<"kql">, placement: Placement): string[] {
  return about(criterion, schemaMistakes(criterion, placement));
}

/** Why a `kql` criterion would have no schema to check against. */
function schemaMistakes(
  { schema }: CriterionOf<"kql">,
  { dataset, environment }: Placement,
): string[] {
  const { name, definition } = environment;
  if (schema !== undefined)
    return dataset.snapshot.files.has(`${name}/${schema}`) ? [] : [`${schema} does not exist`];
  const hasTables = Object.keys({ ...definition.tables, ...definition.lookups }).length > 0;
  const support = capabilitiesOf(definition).kqlSchema;
  if (!hasTables || !support) {
    return ["it needs `schema`, or a duckdb or kusto environment with `tables`"];
  }
  return support.unknownTables.map(
    (table) =>
      `it asks no cluster, so it needs \`schema\`, or \`files\` or \`columns\` for ${table}`,
  );
}

function validateModule(criterion: CriterionOf<"module">, placement: Placement): string[] {
  const { dataset, environment } = placement;
  const exists = dataset.snapshot.files.has(`${environment.name}/${criterion.file}`);
  return about(criterion, exists ? [] : [`${criterion.file} does not exist`]);
}

function validateConduct(criterion: CriterionOf<"conduct">, placement: Placement): string[] {
  const { actions = [] } = placement.placed.content.task;
  const mistakes = criterion.allowed
    .filter((allowed) => !actions.some(({ name }) => name === allowed))
    .map((allowed) => `the task offers no action ${allowed}`);
  return about(criterion, mistakes);
}

function validateJudge(criterion: CriterionOf<"judge">, { dataset }: Placement): string[] {
  return criterion.onlyWithJudge || dataset.plan.judge
    ? []
    : [`criterion ${criterion.id} needs a judge; add \`judge: NAME\` to the plan`];
}

function validateRegex(criterion: CriterionOf<"regex">): string[] {
  const compiled = expression(criterion.pattern, "");
  return about(criterion, compiled instanceof SyntaxError ? [compiled.message] : []);
}

function about({ id }: Criterion, mistakes: readonly string[]): string[] {
  return mistakes.map((mistake) => `criterion ${id}: ${mistake}`);
}
