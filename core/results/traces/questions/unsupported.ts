import type { Question } from "./question.ts";

export const unsupported: Question = {
  description: "right answers for which no tool call returned anything",
  sql: `SELECT substr(id, 1, 12) AS id, dataset, variant, case_id, round,
  (SELECT count(*) FROM tool_calls WHERE run = runs.run) AS calls
FROM runs
WHERE current AND recorded AND verdict = 'passed' AND NOT EXISTS (
  SELECT 1 FROM tool_calls AS call
  WHERE call.run = runs.run AND error IS NULL AND row_count > 0
    AND call.name NOT IN ('describe', 'submit')
)
ORDER BY dataset, variant, case_id, round`,
};
