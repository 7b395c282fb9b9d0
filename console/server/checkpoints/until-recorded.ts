import { setTimeout as sleep } from "node:timers/promises";
import type { CheckpointKind } from "../../../core/pipeline/checkpoints/claims.ts";
import type { Signer } from "../../../core/base/records/signing.ts";
import { readRecords } from "../../../core/base/records/statements.ts";
import type { ConsoleContext } from "../context.ts";

const POLL_MILLISECONDS = 200;

/**
 * A signature can start hours of work. This waits only until it is on the record: a failure before
 * that is thrown, and one after it is kept for the page.
 */
export async function untilRecorded(
  context: ConsoleContext,
  { dataset, kind }: { dataset: string; kind: CheckpointKind },
  sign: (signer: Signer) => Promise<unknown>,
): Promise<Record<string, never>> {
  const signer = await context.signer();
  async function countSigned(): Promise<number> {
    const { statements } = await readRecords(context.workspace, dataset);
    return statements.filter((it) => it.kind === kind && it.signer === signer.name).length;
  }

  const before = await countSigned();
  const work = sign(signer);
  const ended = work.then(
    () => true,
    () => true,
  );
  for (;;) {
    const hasEnded = await Promise.race([ended, sleep(POLL_MILLISECONDS, false, { ref: false })]);
    if ((await countSigned()) > before) break;
    if (hasEnded) return work.then(() => ({}));
  }
  context.background.follow(dataset, work);
  return {};
}
