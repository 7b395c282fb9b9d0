import { appendFile, cp, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { auditEnvironment } from "../../core/audit/disputes/audit-environment.ts";
import { allCases, environmentNamed } from "../../core/dataset/loading/dataset.ts";
import { openForGrading } from "../../core/grading/grades/open-for-grading.ts";
import { copyExample, EXAMPLE, WRONG_KEY } from "../../core/pipeline/setup/example.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { datasetPath } from "../../core/base/workspace/layout.ts";
import type { Workspace } from "../../core/base/workspace/workspace.ts";
import { seededRandom } from "../../scripts/range/random.ts";
import { openPipeline } from "../../temporal/pipeline.ts";
import { say, type Benchmark, type Figure } from "../benchmark.ts";
import { writeJsonLines } from "../workspace.ts";
import { FAULTS, type Planting } from "./faults.ts";

const SEED = "planted";
const PLANTINGS_OF_A_KIND = 2;

export const planted: Benchmark = {
  description: "faults planted in the example's truth, one at a time, and how many are flagged",
  async run(folder) {
    const { workspace, signer } = await copyExample(folder);
    try {
      say("Running the example's variants…");
      const pipeline = openPipeline(workspace);
      await pipeline.approvePlan(EXAMPLE, { signer }).finally(() => pipeline.close());
      return await plantFaults(workspace);
    } finally {
      await workspace.close();
    }
  },
};

/** The workspace holds the example's runs. They are graded again for each planting. */
export async function plantFaults(workspace: Workspace): Promise<Figure[]> {
  const cases = allCases(await openForGrading(workspace, EXAMPLE, { provisional: true }));
  const count = { planted: 0, found: 0, sound: 0, wronglyFlagged: 0 };
  for (const [kind, fault] of Object.entries(FAULTS)) {
    const random = seededRandom(`${SEED}/${kind}`);
    // One key of the example is wrong already, and a twin's truth is partly its original's.
    const sound = cases.filter(({ caseId }) => caseId !== WRONG_KEY.case);
    let candidates = sound.flatMap((placed) => {
      const planting = placed.content.twinOf === undefined && fault(placed.content, random);
      return planting ? { ...placed, planting } : [];
    });
    for (let turn = 0; turn < PLANTINGS_OF_A_KIND && candidates.length > 0; turn++) {
      const { caseId, environment, planting } = random.pick(candidates);
      candidates = candidates.filter((other) => other.caseId !== caseId);
      const flagged = await flaggedWith(workspace, environment, planting);
      const bystanders = sound.filter(
        (other) =>
          other.environment === environment &&
          other.caseId !== caseId &&
          other.content.twinOf !== caseId,
      );
      const wronged = bystanders.map((other) => other.caseId).filter((id) => flagged.has(id));
      count.planted++;
      count.found += Number(flagged.has(caseId));
      count.sound += bystanders.length;
      count.wronglyFlagged += wronged.length;
      const also = wronged.length > 0 ? `; also flagged: ${wronged.join(", ")}` : "";
      say(`${kind}, in ${caseId}: ${flagged.get(caseId) ?? "MISSED"}${also}`);
    }
  }
  return [
    { name: "faults planted", value: count.planted, unit: "cases" },
    { name: "found", value: (100 * count.found) / count.planted, unit: "%", atLeast: 90 },
    { name: "sound cases audited beside them", value: count.sound, unit: "cases" },
    { name: "of those, flagged", value: count.wronglyFlagged, unit: "cases" },
  ];
}

/** What flags each case of the environment once the fault is in its files. */
async function flaggedWith(
  workspace: Workspace,
  name: string,
  { content, row }: Planting,
): Promise<Map<string, string>> {
  const open = (): ReturnType<typeof openForGrading> =>
    openForGrading(workspace, EXAMPLE, { provisional: true });
  const folder = join(workspace.root, datasetPath(EXAMPLE, name));
  const cases = environmentNamed(await open(), name).cases.map((placed) =>
    placed.caseId === content.id ? content : placed.content,
  );
  try {
    await rm(join(folder, "cases"), { recursive: true });
    await mkdir(join(folder, "cases"));
    await writeJsonLines(join(folder, "cases", "cases.jsonl"), cases);
    if (row)
      await appendFile(join(folder, "evidence", "networks.ndjson"), `${JSON.stringify(row)}\n`);

    const dataset = await open();
    const { findings, sanity } = await auditEnvironment(
      workspace,
      dataset,
      environmentNamed(dataset, name),
    );
    return new Map([
      ...findings.filter(({ raised }) => raised).map((it) => [it.case, it.kind] as const),
      ...(sanity?.weaknesses ?? []).map((it) => [it.case ?? "", it.check] as const),
    ]);
  } finally {
    await rm(folder, { recursive: true });
    await cp(packageFile(datasetPath(EXAMPLE, name)), folder, { recursive: true });
  }
}
