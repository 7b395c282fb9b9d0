import type { Question } from "./question.ts";

export const missed: Question = {
  description: "what a case's passing runs looked at, and its failing runs did not",
  sql: `SELECT tally.dataset, tally.case_id, passing_that_looked, passing, failing,
  substr(id, 1, 12) AS example, span, call.name AS tool, arguments
FROM case_queries AS tally JOIN runs USING (run) JOIN tool_calls AS call USING (run, span)
WHERE failing > 0 AND failing_that_looked = 0 AND call.name <> 'submit'
ORDER BY passing_that_looked DESC, failing DESC, tally.dataset, tally.case_id, tally.run, span`,
};
