import type { Question } from "./question.ts";

export const errors: Question = {
  description: "tool errors, by variant, tool and message",
  sql: `SELECT variant, call.name AS tool, count(*) AS calls, count(DISTINCT run) AS runs,
  substr(min(id), 1, 12) AS example, error
FROM tool_calls AS call JOIN runs USING (run)
WHERE error IS NOT NULL AND current
GROUP BY variant, tool, error
ORDER BY calls DESC, variant, tool`,
};
