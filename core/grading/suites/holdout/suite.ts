import type { Suite } from "../suite.ts";
import { holdoutTables } from "./table.ts";
import { findDialect } from "../../../environments/evidence/engines.ts";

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
