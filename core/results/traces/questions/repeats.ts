import type { Question } from "./question.ts";

export const repeats: Question = {
  description: "the same query repeated in one run, with the same result",
  sql: `SELECT substr(id, 1, 12) AS id, variant, case_id, round, max(nth) AS times,
  call.name AS tool, arguments
FROM tool_calls AS call CROSS JOIN runs USING (run)
WHERE nth > 1 AND current
GROUP BY call.run, query_hash, result_hash
ORDER BY times DESC, call.run, span`,
};
