import type { Assignment } from "../../../schemas/assignment.ts";
import type { Settings } from "../../../schemas/settings.ts";
import type { Step } from "../../../schemas/transcript.ts";
import type { Agent } from "../agents/agent.ts";
import {
  environmentNamed,
  type Environment,
  type PlacedCase,
  type VerifiedDataset,
} from "../../dataset/cases.ts";
import {
  asAgentsSee,
  clockOf,
  openEvidence,
  type EvidenceView,
  type Simulation,
} from "../../environments/evidence.ts";
import type { RunConditions, FinishedRun, TaskTool } from "../gateway/session.ts";
import { openGateway } from "../gateway/gateway.ts";
import type { Charge } from "../../base/store.ts";
import type { Workspace } from "../../base/workspace.ts";
import { costOfCall } from "../models/record.ts";
import type { Task } from "../../../schemas/case.ts";
import type { Snapshot } from "../../dataset/integrity.ts";
import { GroundsealError, messageOf } from "../../base/errors.ts";
import { harnessFault, mayBeHarnessDoing } from "../gateway/ending.ts";

export interface Attempt extends Pick<Charge, "purpose" | "claim"> {
  dataset: VerifiedDataset;
  placed: PlacedCase;
  agent: Agent;
  outageSeconds?: number;
  signal?: AbortSignal;
  onAssignment?: (assignment: Assignment) => void;
  onStep?: (step: Step) => void;
}

/** The tools that a task gets besides its evidence and actions. Suites bring them. */
export type TaskTools = (place: {
  snapshot: Snapshot;
  environment: Environment;
  task: Task;
  view: EvidenceView | undefined;
}) => Promise<TaskTool[]>;

/** Puts an agent, a case's evidence and the gateway together. */
export interface Harness {
  /** Each model call is charged as it ends, so that a crash loses no cost. */
  perform(attempt: Attempt): Promise<FinishedRun>;
  close(): Promise<void>;
}

/** `address` is in place of the `gateway` setting. */
export async function openHarness(
  workspace: Workspace,
  taskTools: TaskTools,
  address?: Settings["gateway"],
): Promise<Harness> {
  const [store, gateway] = await Promise.all([workspace.store(), openGateway(workspace, address)]);
  const evidence = openEvidence(workspace);

  return {
    async perform(attempt) {
      const { dataset, placed, agent, purpose, claim, signal, onAssignment, onStep } = attempt;
      const environment = environmentNamed(dataset, placed.environment);
      const { task } = placed.content;
      const charges: Promise<void>[] = [];
      const view = await evidence.viewOf(dataset, environment, task);
      const conditions = {
        input: task.input,
        clock: clockOf(environment, task),
        limits: dataset.plan.limits,
        actions: task.actions ?? [],
        tools: await taskTools({ snapshot: dataset.snapshot, environment, task, view }),
        evidence: view && asAgentsSee(view, environment.definition.queryLimits),
        pace: { ...environment.definition.pace, key: environment.hash },
        models: agent.models,
        outageSeconds: attempt.outageSeconds,
        ignoresPauses: agent.ignoresPauses,
        signal,
        onStep(step: Step) {
          onStep?.(step);
          if (step.kind !== "model") return;
          const charge = store.charge({
            dataset: dataset.name,
            purpose,
            claim,
            usd: costOfCall(step),
          });
          // A failure is thrown below, when the run has ended.
          charge.catch(() => undefined);
          charges.push(charge);
        },
      };
      const runAgent = (given: RunConditions): Promise<FinishedRun> =>
        gateway.withSession(given, (session) => {
          onAssignment?.(session.assignment);
          return agent.run(session);
        });
      try {
        return await (view?.simulate
          ? simulatedRun(view.simulate, conditions, runAgent)
          : runAgent(conditions));
      } finally {
        await Promise.all(charges);
      }
    },
    async close() {
      await Promise.all([gateway.close(), evidence.close()]);
    },
  };
}

/** One run on a server of its own, whose start costs the agent no time. */
async function simulatedRun(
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
    return { ending: harnessFault("start", messageOf(error)), steps: [], seconds: 0 };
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
    return { ...run, ending: { ...harnessFault("engine", messageOf(error)), log: ending.log } };
  }
}
