import { rm } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { caseNamed, environmentNamed } from "../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../core/grading/loading/load.ts";
import { openEvidence, type Evidence } from "../../core/environments/evidence/evidence.ts";
import { requireResult, requireView } from "../../core/environments/evidence/query.ts";
import { validateEvidence } from "../../core/grading/loading/validate-evidence.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "../support/workspace.ts";

export const CLOCK = "2024-03-02T10:30:00Z";

export interface Lab {
  definition?: object;
  files: Record<string, string | Uint8Array>;
  /** Each case's task, by its id. */
  tasks?: Record<string, object>;
}

export const jsonLines = (...rows: object[]) =>
  rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Writes the dataset `hunt`. By default its environment `lab` has one table of all its evidence. */
export async function writeLab(place: TemporaryWorkspace, { definition, files, tasks }: Lab) {
  await rm(join(place.root, "datasets/hunt"), { recursive: true, force: true });
  const cases = Object.entries(tasks ?? { plain: {} }).map(([id, task]) => ({
    id,
    task: { input: "What happened?", ...task },
    truth: { criteria: [{ check: "exact", expected: "yes" }] },
  }));
  const usual = { clock: CLOCK, tables: { events: { files: ["evidence/*"] } } };
  const all = {
    "environment.yaml": JSON.stringify({ ...usual, ...definition }),
    "cases/all.jsonl": jsonLines(...cases),
    ...files,
  };
  await place.write("datasets/hunt/plan.yaml", "goal: Hunt.\nenvironments: [lab]\n");
  for (const [path, content] of Object.entries(all)) {
    await place.write(`datasets/hunt/lab/${path}`, content);
  }
}

/** One workspace and one pool for a whole test file. Each call replaces the dataset. */
export function sharedLab() {
  let place: TemporaryWorkspace;
  let evidence: Evidence;
  beforeAll(async () => {
    place = await temporaryWorkspace({ shared: true });
    evidence = openEvidence(place.workspace);
  });
  afterAll(async () => {
    await evidence.close();
    await place.cleanup();
  });
  return async (lab: Lab) => {
    await writeLab(place, lab);
    const dataset = await openDataset(place.workspace, "hunt");
    const environment = environmentNamed(dataset, "lab");
    const view = (id?: string) =>
      requireView(
        evidence,
        dataset,
        environment,
        id ? caseNamed(dataset, id).content.task : undefined,
      );
    return {
      place,
      environment,
      view,
      rows: async (sql: string, id?: string) => (await requireResult(await view(id), sql)).rows,
      validate: () => validateEvidence(evidence, dataset, environment),
    };
  };
}
