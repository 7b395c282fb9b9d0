import type { Question } from "./question.ts";

export const cost: Question = {
  description: "cost and time, by variant and case",
  sql: `SELECT dataset, variant, case_id, count(*) AS runs, sum(verdict = 'passed') AS passed,
  count(cost_usd) AS priced, round(sum(cost_usd), 6) AS total_usd,
  round(avg(seconds), 3) AS mean_seconds, round(max(seconds), 3) AS most_seconds
FROM runs WHERE current
GROUP BY dataset, variant, case_id
ORDER BY total_usd DESC, mean_seconds DESC, dataset, variant, case_id`,
};
