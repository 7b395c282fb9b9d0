import { readFile, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import type { Agent } from "../../../core/running/agents/agent.ts";
import {
  caseNamed,
  environmentNamed,
  type VerifiedDataset,
} from "../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import type { AgentSession } from "../../../core/running/gateway/session.ts";
import { gradersOf, gradeWith } from "../../../core/grading/grades/graders.ts";
import { openResources } from "../../../core/grading/criteria/resources.ts";
import { openHarness } from "../../../core/running/runs/harness.ts";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "../../support/workspace.ts";
import { suiteTools } from "../../../core/grading/suites/index.ts";

export const CLOCK = "2024-03-02T10:30:00Z";
export const SERVER = await readFile(new URL("server.mjs", import.meta.url), "utf8");

export async function installSdk({ root }: TemporaryWorkspace) {
  await rm(join(root, "node_modules"), { force: true });
  await symlink(packageFile("node_modules"), join(root, "node_modules"));
}

export interface Desk {
  definition?: object;
  limits?: object;
  task?: object;
  criteria?: object[];
  files?: Record<string, string>;
}

/** The dataset `desk`: the case `one`, in the simulator `lab`. */
export async function desk({ definition, limits, task, criteria, files }: Desk = {}) {
  const place = await temporaryWorkspace();
  const { workspace, write } = place;
  await installSdk(place);
  const usual = { command: ["node", "server.mjs"], mounts: ["node_modules"], writes: ["note"] };
  const truth = { criteria: criteria ?? [{ check: "exact", expected: "yes" }] };
  const all = {
    "../plan.yaml": JSON.stringify({ goal: "Help.", environments: ["lab"], limits }),
    "environment.yaml": JSON.stringify({
      engine: "simulator",
      clock: CLOCK,
      ...usual,
      ...definition,
    }),
    "cases/one.yaml": JSON.stringify({ id: "one", task: { input: "Who?", ...task }, truth }),
    "hidden/labels.csv": "id,label\n",
    "server.mjs": SERVER,
    ...files,
  };
  for (const [path, content] of Object.entries(all))
    await write(`datasets/desk/lab/${path}`, content);
  const open = async () => (await openDataset(workspace, "desk")) as VerifiedDataset;
  const dataset = await open();
  const [environment, placed] = [environmentNamed(dataset, "lab"), caseNamed(dataset, "one")];

  /** One run of an agent in this process, which answers what `work` returns. */
  async function perform(work: (session: AgentSession) => Promise<unknown>, signal?: AbortSignal) {
    const run: Agent["run"] = async (session) => ({
      outcome: "answered",
      output: `${await work(session)}`,
    });
    const agent = { models: [], run } as unknown as Agent;
    const harness = await openHarness(workspace, suiteTools);
    return harness
      .perform({ dataset, placed, agent, purpose: "try", signal })
      .finally(harness.close);
  }

  async function grade(output: string, steps: any[]) {
    const resources = openResources();
    const graders = await gradersOf({ workspace, dataset, environment, placed, resources });
    const run = {
      caseId: "one",
      taskHash: placed.taskHash,
      variantHash: "",
      round: 1,
      output,
      steps,
    };
    const grades = await Promise.all(graders.map(({ grader }) => gradeWith(grader, run)));
    await resources.close();
    return grades.map(({ outcome }) => outcome);
  }
  return { ...place, dataset, environment, placed, open, perform, grade };
}
