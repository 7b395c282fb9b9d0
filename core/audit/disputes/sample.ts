// What raised no suspicion is read too. The environment's hash draws it, so nobody picks it.
import type { Finding, SampledPass } from "../../../schemas/audit.ts";
import {
  caseHash,
  type Environment,
  type PlacedCase,
  type VerifiedDataset,
} from "../../dataset/cases.ts";
import { sha256 } from "../../base/data.ts";
import { truncate } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { gradeCases } from "../../grading/grades.ts";
import { countedStore } from "../../running/runs.ts";
import { asAuditedRun, readVariants } from "./runs-digest.ts";

const SAMPLE_SIZE = 5;
const REPLY_CHARACTERS = 300;
/** So many more lots than cases that a remainder favours none. */
const LOT_DIGITS = 12;

export function sampleUndisputed(
  { hash, cases }: Pick<Environment, "hash" | "cases">,
  findings: readonly Finding[],
): string[] {
  const disputed = new Set(findings.filter(({ raised }) => raised).map((one) => one.case));
  const undisputed = cases.filter(({ caseId }) => !disputed.has(caseId));
  return draw(undisputed, SAMPLE_SIZE, `${hash} case`).map(({ caseId }) => caseId);
}

/** One passing run from each of a few of the cases that have one. */
export async function samplePasses(
  workspace: Workspace,
  dataset: VerifiedDataset,
  { hash }: Environment,
  passed: readonly PlacedCase[],
): Promise<SampledPass[]> {
  const store = await countedStore(workspace, dataset);
  const variants = await readVariants(store, dataset.name);
  const drawn = draw(passed, SAMPLE_SIZE, `${hash} pass`);
  const sample: SampledPass[] = [];
  for await (const { placed, runs } of gradeCases(workspace, dataset, drawn)) {
    const passes = runs.filter(({ verdict }) => verdict === "passed");
    const [run] = draw(passes, 1, `${hash} run ${placed.caseId}`);
    if (!run) continue;
    const reply = (await store.outputs([run.serial])).get(run.serial) ?? "";
    sample.push({
      case: placed.caseId,
      caseHash: caseHash(placed.content),
      run: run.id,
      variant: asAuditedRun(run, variants).variant,
      reply: truncate(reply, REPLY_CHARACTERS),
    });
  }
  return sample;
}

function draw<Item>(items: readonly Item[], size: number, seed: string): Item[] {
  const [left, drawn]: [Item[], Item[]] = [[...items], []];
  while (drawn.length < size && left.length > 0) {
    const lot = Number.parseInt(sha256(`${seed} ${drawn.length}`).slice(0, LOT_DIGITS), 16);
    drawn.push(...left.splice(lot % left.length, 1));
  }
  return drawn;
}
