import type { Question } from "./question.ts";

export const unsupported: Question = {
  description: "right answers for which no tool call returned anything",
  sql: `SELECT substr(id, 1, 12) AS id, dataset, variant, case_id, round,
  (SELECT count(*) FROM tool_calls WHERE run = runs.run) AS calls
FROM runs
WHERE current AND recorded AND verdict = 'passed'
  AND run NOT IN (SELECT run FROM tool_calls WHERE error IS NULL AND row_count > 0)
ORDER BY dataset, variant, case_id, round`,
};
