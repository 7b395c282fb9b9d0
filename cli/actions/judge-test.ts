import { GroundsealError } from "../../core/base/errors.ts";
import { starterFile, testSavedVerdicts } from "../../core/grading/judges.ts";
import { pipelineAction } from "../pipeline-action.ts";
import { showJudgeTest } from "../views/judge.ts";

interface TestOptions {
  verdicts?: string;
  starter?: boolean;
  tuning?: boolean;
  encoding?: string;
  sheet?: string;
}

export default pipelineAction<TestOptions>(
  async ({ workspace, pipeline, args, options, onNote }) => {
    const [judge = "", named] = args;
    const { starter = false, verdicts, tuning, encoding, sheet } = options;
    if (starter === (named !== undefined)) {
      const hint = "Give one of the two.";
      throw new GroundsealError("usage", "A test needs a file of examples or --starter.", hint);
    }
    const request = { judge, file: named ?? starterFile(), tuning, encoding, sheet, onNote };
    const test = await (verdicts === undefined
      ? pipeline.testJudge(request)
      : testSavedVerdicts(workspace, { ...request, verdicts }));
    return { json: test, text: () => showJudgeTest(test) };
  },
);
