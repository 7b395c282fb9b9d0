export interface Question {
  description: string;
  /** One SELECT over the catalog. It is printed, so it is written to be read and adapted. */
  sql: string;
}

export const QUESTIONS = new Map<string, Question>(
  Object.entries({
    repeats: {
      description: "the same query repeated in one run, with the same result",
      sql: `SELECT substr(id, 1, 12) AS id, variant, case_id, round, max(nth) AS times,
  call.name AS tool, arguments
FROM tool_calls AS call CROSS JOIN runs USING (run)
WHERE nth > 1 AND current
GROUP BY call.run, query_hash, result_hash
ORDER BY times DESC, call.run, span`,
    },
    unsupported: {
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
    },
    missed: {
      description: "what a case's passing runs looked at, and its failing runs did not",
      sql: `SELECT tally.dataset, tally.case_id, passing_that_looked, passing, failing,
  substr(id, 1, 12) AS example, span, call.name AS tool, arguments
FROM case_queries AS tally JOIN runs USING (run) JOIN tool_calls AS call USING (run, span)
WHERE failing > 0 AND failing_that_looked = 0 AND call.name <> 'submit'
ORDER BY passing_that_looked DESC, failing DESC, tally.dataset, tally.case_id, tally.run, span`,
    },
    errors: {
      description: "tool errors, by variant, tool and message",
      sql: `SELECT variant, call.name AS tool, count(*) AS calls, count(DISTINCT run) AS runs,
  substr(min(id), 1, 12) AS example, error
FROM tool_calls AS call JOIN runs USING (run)
WHERE error IS NOT NULL AND current
GROUP BY variant, tool, error
ORDER BY calls DESC, variant, tool`,
    },
    cost: {
      description: "cost and time, by variant and case",
      sql: `SELECT dataset, variant, case_id, count(*) AS runs, sum(verdict = 'passed') AS passed,
  count(cost_usd) AS priced, round(sum(cost_usd), 6) AS total_usd,
  round(avg(seconds), 3) AS mean_seconds, round(max(seconds), 3) AS most_seconds
FROM runs WHERE current
GROUP BY dataset, variant, case_id
ORDER BY total_usd DESC, mean_seconds DESC, dataset, variant, case_id`,
    },
  }),
);
