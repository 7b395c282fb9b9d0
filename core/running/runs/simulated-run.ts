import type { EvidenceView, Simulation } from "../../environments/engine/engine.ts";
import { GroundsealError, messageOf } from "../../base/errors.ts";
import { mayBeHarnessDoing } from "../gateway/ending.ts";
import type { RunConditions, FinishedRun, TaskTool } from "../gateway/session.ts";

/** One run on a server of its own, whose start costs the agent no time. */
export async function simulatedRun(
  simulate: NonNullable<EvidenceView["simulate"]>,
  conditions: RunConditions,
  runAgent: (conditions: RunConditions) => Promise<FinishedRun>,
): Promise<FinishedRun> {
  const server = { hasStarted: false };
  try {
    return await simulate(async (simulation) => {
      server.hasStarted = true;
      const tools = [...toolsOf(simulation, conditions), ...(conditions.tools ?? [])];
      return unlessHung(simulation, await runAgent({ ...conditions, evidence: undefined, tools }));
    });
  } catch (error) {
    // No retry would cure a missing secret, mount or sandbox.
    if (server.hasStarted || error instanceof GroundsealError) throw error;
    const reason = messageOf(error);
    return { ending: { outcome: "harness-fault", cause: "start", reason }, steps: [], seconds: 0 };
  }
}

function toolsOf(simulation: Simulation, { actions, tools = [] }: RunConditions): TaskTool[] {
  const taken = ["submit", ...[...actions, ...tools].map(({ name }) => name)];
  const clash = simulation.tools.find(({ name }) => taken.includes(name));
  if (clash) {
    const message = `The simulator has a tool ${clash.name}, and so has the task.`;
    throw new GroundsealError("invalid-input", message, "Rename one of them.");
  }
  return simulation.tools.map((tool) => ({
    ...tool,
    isQuery: true,
    use: (input, signal) => simulation.call(tool.name, input, signal),
  }));
}

/** An agent that ran out of time, or gave up, on a call that never came back is not to blame. */
async function unlessHung(simulation: Simulation, run: FinishedRun): Promise<FinishedRun> {
  const { ending } = run;
  if (!mayBeHarnessDoing(ending)) return run;
  try {
    await simulation.settle();
    return run;
  } catch (error) {
    const reason = messageOf(error);
    return {
      ...run,
      ending: { outcome: "harness-fault", cause: "engine", reason, log: ending.log },
    };
  }
}
