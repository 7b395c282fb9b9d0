interface Cell {
  provider?: string;
  column?: number;
  prompt: string;
  response?: object;
  vars?: object;
  test?: object;
  rest?: object;
}

/** A result with the fields of promptfoo's `EvalResult.toEvaluateResult`, in their order. */
export function result({ provider = "openai:gpt-4o", column = 0, vars = {}, ...cell }: Cell) {
  return {
    cost: 0,
    gradingResult: null,
    latencyMs: 1500,
    namedScores: {},
    prompt: { raw: cell.prompt, label: "template" },
    promptIdx: column,
    provider: { id: provider, label: "" },
    response: cell.response,
    score: 1,
    success: true,
    testCase: { vars, assert: [], options: {}, metadata: {}, ...cell.test },
    testIdx: 0,
    vars,
    failureReason: 0,
    ...cell.rest,
  };
}

export function evalFile(results: object[]) {
  const summary = { version: 3, prompts: [{ metrics: { testPassCount: 1 } }], results, stats: {} };
  return JSON.stringify({ evalId: "eval-1", results: summary, config: {} }, null, 2);
}
