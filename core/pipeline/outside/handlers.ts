import type { CaseListing, EndRequest, RunRequest, RunResult } from "../../../schemas/outside.ts";
import { jsonText } from "../../base/data.ts";
import { GroundsealError } from "../../base/errors.ts";
import { groupBy, quote, truncate } from "../../base/values.ts";
import { emptySlots, type Ending, type OutsideRuns } from "../../running/runs.ts";
import type { Handlers } from "./routes.ts";
import { resultOf, type Scoring } from "./run-result.ts";
import { requestedCase, servedCases } from "./served-cases.ts";

const LONGEST_ERROR = 2000;

/** What an outside harness can ask for. */
export function handlersOf(
  runs: OutsideRuns,
  scoring: Scoring,
  head: Omit<CaseListing, "cases">,
): Handlers {
  const { workspace, dataset } = scoring;
  const cases = servedCases(dataset);

  async function result(request: RunRequest): Promise<RunResult> {
    const served = requestedCase(dataset, cases, request);
    const { caseId, content } = served.placed;
    await runs.underWay(caseId, request.round)?.stored;
    const known = await resultOf(scoring, served, request.round);
    if (known.pending !== "run" || content.twinOf === undefined) return known;
    // The original's failure to start is told to whoever opened it.
    await runs.underWay(content.twinOf, request.round)?.stored.catch(() => undefined);
    return resultOf(scoring, served, request.round);
  }

  return {
    async list() {
      const served = [...cases.values()];
      const tasks = served.map(({ placed }) => placed);
      const store = await workspace.store();
      const empty = await emptySlots(store, dataset.name, tasks, [runs.variant], head.rounds);
      const free = empty.filter(({ caseId, round }) => !runs.underWay(caseId, round));
      const byCase = groupBy(free, ({ caseId }) => caseId);
      return {
        ...head,
        cases: served.map(({ listed, placed }) => ({
          ...listed,
          remaining: (byCase.get(placed.caseId) ?? []).map(({ round }) => round),
        })),
      };
    },
    async open(request) {
      const session = await runs.open(requestedCase(dataset, cases, request).placed, request.round);
      if (!session) throw openedBefore(request);
      return { version: 1, assignment: session.assignment, tools: [...session.tools] };
    },
    end(request) {
      const { placed } = requestedCase(dataset, cases, request);
      runs.underWay(placed.caseId, request.round)?.end(toldEnding(request));
      return result(request);
    },
    result,
  };
}

function toldEnding({ answer, error }: EndRequest): Ending {
  if (error === undefined) return { outcome: "answered", output: jsonText(answer ?? "") };
  const reason = `Its harness reported: ${truncate(error, LONGEST_ERROR)}`;
  return { outcome: "agent-failure", cause: "crash", reason };
}

function openedBefore({ case: id, round }: RunRequest): GroundsealError {
  return new GroundsealError(
    "out-of-order",
    `Round ${round} of ${quote(id)} was opened before, and only the first attempt counts.`,
    "POST /runs/result gives its result. To run every case again, serve them with another --agent-version.",
  );
}
