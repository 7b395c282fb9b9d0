import { GroundsealError } from "../core/base/errors.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { testLive, type TestRequest } from "../core/grading/judges.ts";
import type { JudgeTest } from "../schemas/judge-test.ts";
import type { Judged, JudgeOrder } from "../schemas/pipeline.ts";
import type { Link, Listener } from "./link.ts";

/** Has a workflow ask the judge, and lets a person cancel it. */
export async function fetchVerdicts(
  workspace: Workspace,
  order: JudgeOrder,
  { listener, connect }: { listener: Listener; connect: () => Promise<Link> },
): Promise<Judged> {
  const [store, { executeVerdicts }] = await Promise.all([workspace.store(), import("./send.ts")]);
  const link = await connect();
  const stopListening = listener.onInterrupt?.(() => store.cancel(order.dataset));
  try {
    const judged = await link.seeThrough(executeVerdicts(link, workspace, order));
    if ((await store.cancellations(order.dataset)).count === order.cancellations) return judged;
    const hint = "The verdicts so far are kept. Try again to get the rest.";
    throw new GroundsealError("interrupted", "The judging was cancelled.", hint);
  } finally {
    stopListening?.();
  }
}

/** If every reply is stored already, Temporal is not needed. */
export function testJudge(
  workspace: Workspace,
  request: TestRequest,
  connect: () => Promise<Link>,
): Promise<JudgeTest> {
  return testLive(workspace, request, async (order) => {
    const [link, { executeJudgeTest }] = await Promise.all([connect(), import("./send.ts")]);
    await link.seeThrough(executeJudgeTest(link, workspace, order));
  });
}
