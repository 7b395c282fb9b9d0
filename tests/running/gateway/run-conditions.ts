import { Limits } from "../../../schemas/plan.ts";
import type { EvidenceView } from "../../../core/environments/engine/engine.ts";
import type { RunConditions } from "../../../core/running/gateway/session.ts";

/** Evidence whose one row is the query that asked for it. The engine has tests of its own. */
export const echoingEvidence: EvidenceView = {
  describe: async () => ({ language: "sql", dialect: "echo", tables: [], macros: [] }),
  query: async (text) =>
    text.startsWith("SELECT")
      ? { ok: true, result: { columns: [], rows: [{ asked: text }], truncated: false } }
      : { ok: false, message: "Only SELECT is allowed." },
};

export type Conditions = Partial<Omit<RunConditions, "limits">> & { limits?: Partial<Limits> };

export function runConditions({ limits, ...conditions }: Conditions = {}): RunConditions {
  return {
    input: "Who logged on?",
    clock: "2024-03-02T00:00:00Z",
    limits: Limits.parse(limits ?? {}),
    actions: [],
    evidence: echoingEvidence,
    pace: { key: "unpaced" },
    models: [],
    ...conditions,
  };
}
