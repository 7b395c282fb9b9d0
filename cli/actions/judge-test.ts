import { GroundsealError } from "../../core/base/errors.ts";
import { starterFile } from "../../core/grading/judges/testing/starter.ts";
import { testSavedVerdicts } from "../../core/grading/judges/testing/test-saved.ts";
import { pipelineAction } from "../pipeline-action.ts";
import { showJudgeTest } from "../views/judge.ts";

interface TestOptions {
  verdicts?: string;
  starter?: boolean;
  tuning?: boolean;
}

export default pipelineAction<TestOptions>(async ({ workspace, pipeline, args, options }) => {
  const [judge = "", named] = args;
  const { starter = false, verdicts, tuning } = options;
  if (starter === (named !== undefined)) {
    const hint = "Give one of the two.";
    throw new GroundsealError("usage", "A test needs a file of examples or --starter.", hint);
  }
  const request = { judge, file: named ?? starterFile(), tuning };
  const test = await (verdicts === undefined
    ? pipeline.testJudge(request)
    : testSavedVerdicts(workspace, { ...request, verdicts }));
  return { json: test, text: () => showJudgeTest(test) };
});
