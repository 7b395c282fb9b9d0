import type { TestRequest } from "../core/grading/judges/testing/test-saved.ts";
import type { Workspace } from "../core/base/workspace/workspace.ts";
import type { JudgeTest } from "../schemas/judge-test.ts";
import type { Link } from "./link.ts";

/** If every reply is stored already, Temporal is not needed. */
export async function testJudge(
  workspace: Workspace,
  request: TestRequest,
  connect: () => Promise<Link>,
): Promise<JudgeTest> {
  const { testLive } = await import("../core/grading/judges/testing/test-live.ts");
  return testLive(workspace, request, async (order) => {
    const [link, { executeJudgeTest }] = await Promise.all([connect(), import("./send.ts")]);
    await link.seeThrough(executeJudgeTest(link.client, workspace, order));
  });
}
