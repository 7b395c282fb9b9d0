import type { Catalog } from "./catalog-file.ts";

/** Beside a lone `min`, SQLite takes `run` and `span` from the row that has the minimum. */
const TALLY = `
WITH judged AS (
  SELECT run, dataset, case_id, verdict = 'passed' AS passed,
    sum(verdict = 'passed') OVER own AS passing, sum(verdict = 'failed') OVER own AS failing
  FROM runs WHERE current AND recorded AND case_id IS NOT NULL AND verdict IN ('passed', 'failed')
  WINDOW own AS (PARTITION BY dataset, case_id)
), tallied AS (
  SELECT dataset, case_id, query_hash, passing, failing, run, span, min(call.rowid),
    count(DISTINCT run) FILTER (WHERE passed) AS passing_that_looked,
    count(DISTINCT run) FILTER (WHERE NOT passed) AS failing_that_looked
  FROM judged CROSS JOIN tool_calls AS call USING (run)
  GROUP BY dataset, case_id, query_hash
)
INSERT INTO case_queries
SELECT dataset, case_id, query_hash, passing, passing_that_looked, failing, failing_that_looked, run, span
FROM tallied`;

/** Counts who made each query of each case. That sorts every call, so it is done once per change. */
export function tallyCaseQueries(catalog: Catalog): void {
  catalog.exec(`DELETE FROM case_queries; ${TALLY}`);
}
