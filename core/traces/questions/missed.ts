import type { Question } from "./question.ts";

export const missed: Question = {
  description: "what a case's passing runs looked at, and its failing runs did not",
  sql: `WITH judged AS MATERIALIZED (
  SELECT run, dataset, case_id, verdict = 'passed' AS passed FROM runs
  WHERE current AND recorded AND case_id IS NOT NULL AND verdict IN ('passed', 'failed')
), mixed AS MATERIALIZED (
  SELECT row_number() OVER () AS number, dataset, case_id,
    sum(passed) AS passing, sum(NOT passed) AS failing
  FROM judged GROUP BY dataset, case_id HAVING passing AND failing
), looked AS (
  SELECT number, count(DISTINCT run) AS passing_that_looked, min(call.rowid) AS first_call
  FROM mixed
  JOIN judged ON judged.case_id = mixed.case_id AND judged.dataset IS mixed.dataset
  CROSS JOIN tool_calls AS call USING (run)
  GROUP BY number, query_hash HAVING min(passed)
)
SELECT dataset, case_id, passing_that_looked, passing, failing, name AS tool, arguments
FROM looked JOIN mixed USING (number) JOIN tool_calls AS call ON call.rowid = first_call
ORDER BY passing_that_looked DESC, failing DESC, dataset, case_id`,
};
