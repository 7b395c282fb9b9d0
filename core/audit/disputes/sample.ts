// What raised no suspicion is read too. The environment's hash draws it, so nobody picks it.
import type { Finding, SampledPass } from "../../../schemas/audit.ts";
import { caseHash, type Environment, type PlacedCase } from "../../dataset/cases.ts";
import type { Store } from "../../base/store.ts";
import { sha256 } from "../../base/data.ts";
import { truncate } from "../../base/values.ts";
import type { AuditedRun } from "./runs-digest.ts";

const SAMPLE_SIZE = 5;
const REPLY_CHARACTERS = 300;

type Pass = AuditedRun & { serial: number };

export interface PassSampler {
  offer(placed: PlacedCase, passes: readonly Pass[]): void;
  read(store: Store): Promise<SampledPass[]>;
}

export function sampleUndisputed(
  { hash, cases }: Pick<Environment, "hash" | "cases">,
  findings: readonly Finding[],
): string[] {
  const disputed = new Set(findings.flatMap((finding) => (finding.raised ? finding.case : [])));
  const undisputed = cases.map(({ caseId }) => caseId).filter((id) => !disputed.has(id));
  return shuffled(undisputed, (id) => `${hash} case ${id}`).slice(0, SAMPLE_SIZE);
}

/** One passing run from each of a few cases. It holds only those with the lowest lots so far. */
export function passSampler({ hash }: Environment): PassSampler {
  const drawn: { lot: string; placed: PlacedCase; run: Pass }[] = [];
  return {
    offer(placed, passes) {
      const lot = sha256(`${hash} pass ${placed.caseId}`);
      const place = drawn.filter((other) => other.lot < lot).length;
      const [run] = place < SAMPLE_SIZE ? shuffled(passes, ({ id }) => `${hash} ${id}`) : [];
      if (!run) return;
      drawn.splice(place, 0, { lot, placed, run });
      drawn.splice(SAMPLE_SIZE);
    },
    async read(store) {
      const replies = await store.outputs(drawn.map(({ run }) => run.serial));
      return drawn.map(({ placed, run }) => ({
        case: placed.caseId,
        caseHash: caseHash(placed.content),
        run: run.id,
        variant: run.variant,
        reply: truncate(replies.get(run.serial) ?? "", REPLY_CHARACTERS),
      }));
    },
  };
}

function shuffled<Item>(items: readonly Item[], seedOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({ item, lot: sha256(seedOf(item)) }))
    .sort((left, right) => Number(left.lot > right.lot) - Number(left.lot < right.lot))
    .map(({ item }) => item);
}
