import type { Suite, SuiteTable } from "../suite.ts";
import { findDialect } from "../../../environments/evidence.ts";
import type { RuleFigures, SideBySide } from "../../../../schemas/holdout.ts";
import type { LabelMeaning } from "../../../../schemas/labels.ts";
import { dollars, percent } from "../../../base/values.ts";
import type { Report } from "../../../../schemas/report.ts";

const EXPLANATION =
  "Score is (TP + unique TP) / (2 × (TP + FP)), and undefined with no hits. Recall is of all malicious events, overlap of the expert's true positives, and mutated is the share of mutated attacks caught.";

const COUNTS_AS: Record<LabelMeaning, string> = {
  malicious: "TP",
  benign: "FP",
  ambiguous: "neither",
  unknown: "neither",
};

export const holdoutSuite = {
  title: "holdout rules",
  checks: {
    holdout: {
      load: async () => (await import("./check.ts")).holdout,
      validate: ({ id }, { environment: { definition } }) =>
        findDialect(definition)?.corpus
          ? []
          : [`${id} needs the duckdb engine, not ${definition.engine}`],
    },
  },
  owns: ({ check }) => check === "holdout",
  async tools({ task: { workbench }, snapshot, environment, view }) {
    if (!workbench) return [];
    return (await import("./tools.ts")).workbenchTools(snapshot, environment, view, workbench);
  },
  badAgents: async (setting, grade) => (await import("./bad-rules.ts")).badRules(setting, grade),
  counter: async (dataset) => (await import("./report.ts")).holdoutCounter(dataset),
  tables: holdoutTables,
} satisfies Suite;

const amount = (value: number): string =>
  value.toLocaleString("en-US", { maximumFractionDigits: 1 });

type Column = [string, Exclude<keyof RuleFigures, "hitsByClass">, (value: number) => string];

const COLUMNS: Column[] = [
  ["Hits", "hits", amount],
  ["TP", "truePositives", amount],
  ["FP", "falsePositives", amount],
  ["Unique TP", "uniqueTruePositives", amount],
  ["Score", "score", (score) => score.toFixed(3)],
  ["Recall", "recall", percent],
  ["Overlap", "overlap", percent],
  ["Attempts", "attempts", amount],
  ["Cost to pass", "costToPassUsd", dollars],
  ["Total cost", "totalCostUsd", dollars],
  ["Brittleness", "brittleness", amount],
  ["Mutated", "mutationRecall", percent],
];

function holdoutTables({ holdout, variants }: Report, isPublic: boolean): SuiteTable[] {
  if (!holdout) return [];
  const { overall, cases, classes } = holdout;
  const incomplete = new Set(variants.filter(({ complete }) => !complete).map(({ hash }) => hash));
  const groups = [{ case: "Mean of all", ...overall }, ...(isPublic ? [] : cases)];
  const byAuthor = (
    titles: string[],
    cellsOf: (rule: RuleFigures) => string[],
  ): Omit<SuiteTable, "title" | "explanation"> => ({
    columns: ["Held-out rule", "Author", ...titles],
    rows: groups.flatMap((group) =>
      authorsOf(group, incomplete).map((rule, at) => ({
        cells: [at === 0 ? group.case : "", rule.name, ...cellsOf(rule)],
      })),
    ),
    numbersFrom: 2,
    showsMetrics: true,
  });
  const figures = byAuthor(
    COLUMNS.map(([title]) => title),
    (rule) => COLUMNS.map(([, name, show]) => shown(rule[name], show)),
  );
  const byClass = byAuthor(
    Object.entries(classes).map(([name, meaning]) => `${name} (${COUNTS_AS[meaning]})`),
    (rule) => Object.keys(classes).map((name) => shown(rule.hitsByClass[name], amount)),
  );
  return [
    { title: "Beside the experts' rules", explanation: EXPLANATION, ...figures },
    { title: "Hits by class", explanation: "Each class counts as its heading says.", ...byClass },
  ];
}

/** A mean score leaves out the runs that have none, so the name says how many there were. */
function authorsOf(
  { expert, variants }: SideBySide,
  incomplete: ReadonlySet<string>,
): (RuleFigures & { name: string })[] {
  return [
    { ...expert, name: "expert" },
    ...variants.map(({ name, hash, runs, scored, ...figures }) => {
      const remarks = [
        incomplete.has(hash) && "incomplete",
        scored < runs && `${scored} of ${runs} scored`,
      ].filter(Boolean);
      return { ...figures, name: remarks.length > 0 ? `${name} (${remarks.join(", ")})` : name };
    }),
  ];
}

function shown(value: number | null | undefined, show: (value: number) => string): string {
  return typeof value === "number" ? show(value) : "-";
}
