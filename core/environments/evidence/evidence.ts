import type { Task } from "../../../schemas/case.ts";
import { conditionsOf, hasEvidence, type Dataset, type Environment } from "../../dataset/cases.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Engine, EvidenceView } from "../engine/engine.ts";
import { capabilitiesOf } from "./engines.ts";

export interface Evidence {
  /** Nothing if the environment has no tables. Without a task, what all its cases share. */
  viewOf(
    dataset: Dataset,
    environment: Environment,
    task?: Task,
  ): Promise<EvidenceView | undefined>;
  /** For other conditions than a task's own. */
  engineOf(environment: Environment): Engine;
  close(): Promise<void>;
}

/** Costs nothing until a view is asked for. Share one among all the work of a process. */
export function openEvidence(workspace: Workspace): Evidence {
  const engines = new Map<string, Engine>();
  function engineOf({ definition }: Environment): Engine {
    const engine =
      engines.get(definition.engine) ??
      lazyEngine(() => capabilitiesOf(definition).openEngine(workspace));
    engines.set(definition.engine, engine);
    return engine;
  }
  return {
    engineOf,
    async viewOf({ snapshot }, environment, task) {
      if (!hasEvidence(environment)) return undefined;
      return engineOf(environment).open(snapshot, conditionsOf(environment, task));
    },
    async close() {
      await Promise.all([...engines.values()].map((engine) => engine.close()));
      engines.clear();
    },
  };
}

/** Loads an engine's code, and so its packages, only when it is first used. */
function lazyEngine(open: () => Promise<Engine>): Engine {
  let opening: Promise<Engine> | undefined;
  const engine = (): Promise<Engine> => (opening ??= open());
  return {
    open: async (...given) => (await engine()).open(...given),
    survey: async (...given) => (await engine()).survey(...given),
    fingerprint: async (...given) => (await engine()).fingerprint(...given),
    close: async () => (await opening)?.close(),
  };
}

const lent = new Map<string, { evidence: Evidence; borrowers: number }>();

/**
 * Work that overlaps in one workspace shares its engines, and so their processes and what they have
 * found. The last borrower to close them ends them. Agents do not borrow, so none waits for grading.
 */
export function borrowEvidence(workspace: Workspace): Evidence {
  const loan = lent.get(workspace.root) ?? { evidence: openEvidence(workspace), borrowers: 0 };
  lent.set(workspace.root, loan);
  loan.borrowers++;
  let isReturned = false;
  return {
    ...loan.evidence,
    async close() {
      if (isReturned) return;
      isReturned = true;
      if (--loan.borrowers > 0) return;
      lent.delete(workspace.root);
      await loan.evidence.close();
    },
  };
}

export async function withEvidence<Result>(
  workspace: Workspace,
  work: (evidence: Evidence) => Promise<Result>,
): Promise<Result> {
  const evidence = borrowEvidence(workspace);
  try {
    return await work(evidence);
  } finally {
    await evidence.close();
  }
}
