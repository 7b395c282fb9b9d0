import type { Assignment } from "../../../schemas/assignment.ts";
import type { Step } from "../../../schemas/transcript.ts";
import type { Agent } from "../agents/agent.ts";
import {
  environmentNamed,
  type Environment,
  type PlacedCase,
  type VerifiedDataset,
} from "../../dataset/loading/dataset.ts";
import { clockOf } from "../../environments/evidence/access.ts";
import { openEvidence } from "../../environments/evidence/evidence.ts";
import type { RunConditions, FinishedRun, TaskTool } from "../gateway/session.ts";
import { openGateway } from "../gateway/gateway.ts";
import type { Charge } from "../../base/store/work-store.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { costOfCall } from "../models/record.ts";
import { simulatedRun } from "./simulated-run.ts";
import type { Task } from "../../../schemas/case.ts";
import type { Snapshot } from "../../dataset/integrity/snapshot.ts";
import type { EvidenceView } from "../../environments/engine/engine.ts";

export interface Attempt extends Pick<Charge, "purpose" | "claim"> {
  dataset: VerifiedDataset;
  placed: PlacedCase;
  agent: Agent;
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

export async function openHarness(workspace: Workspace, taskTools: TaskTools): Promise<Harness> {
  const [store, gateway] = await Promise.all([workspace.store(), openGateway(workspace)]);
  const evidence = openEvidence(workspace);

  return {
    async perform({ dataset, placed, agent, purpose, claim, signal, onAssignment, onStep }) {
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
        evidence: view,
        pace: { ...environment.definition.pace, key: environment.hash },
        models: agent.models,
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
