import type { Question } from "./question.ts";

export const repeats: Question = {
  description: "the same query repeated in one run, with the same result",
  sql: `WITH repeated AS (
  SELECT run, count(*) AS times, min(rowid) AS first_call
  FROM tool_calls WHERE result_hash IS NOT NULL
  GROUP BY run, query_hash, result_hash HAVING times > 1
)
SELECT substr(id, 1, 12) AS id, variant, case_id, round, times, call.name AS tool, arguments
FROM repeated JOIN runs USING (run) JOIN tool_calls AS call ON call.rowid = first_call
WHERE current
ORDER BY times DESC, runs.run`,
};
