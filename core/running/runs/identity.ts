import type { Run, RunAccount, RunContent, Slot, Variant } from "../../../schemas/run.ts";
import { contentKey, sha256 } from "../../base/data.ts";
import { attemptId, contentId } from "../../base/store.ts";

/** Nothing is known of an imported variant but its name, so that is its identity. */
export function importedVariant(name: string, family: string): Variant {
  return { hash: contentKey("variant", { imported: name }), name, family, kind: "imported" };
}

/** Whether it is one that variants/ describes, and that groundseal runs itself. */
export function hasFile({ kind }: Variant): boolean {
  return kind !== "imported" && kind !== "outside";
}

/** An agent behind a service or in another harness calls its models itself, so what its runs cost is never known. */
export function hasUnseenCost({ kind }: Pick<Variant, "kind">): boolean {
  return kind === "http" || kind === "kibana" || kind === "outside";
}

export function makeRun(
  { caseId, taskHash, variantHash, round }: Slot,
  { outcome, output, costUsd, seconds }: RunContent,
): Run {
  const outputHash = sha256(output);
  const named = { caseId, taskHash, variantHash, round, outcome, outputHash, costUsd, seconds };
  const id = contentId(named, outputHash);
  // Fields are spelled out: on Node 20, spreading them takes longer than the hash.
  return {
    caseId,
    taskHash,
    variantHash,
    round,
    outcome,
    outputHash,
    costUsd,
    seconds,
    id,
    output,
  };
}

/** A run with an account. */
export function attemptedRun(
  claim: Slot & { id: string },
  content: RunContent,
  account: RunAccount,
): Run {
  const run = makeRun(claim, content);
  return { ...run, id: attemptId(run.id, claim.id, sha256(JSON.stringify(account))) };
}

/** The run with the id that its content gives. Without its claim, an attempt's id cannot be derived. */
export function derivedRun(run: Slot & RunContent & { id: string }, account?: RunAccount): Run {
  if (!account) return makeRun(run, run);
  if (account.claim === undefined) return { ...makeRun(run, run), id: run.id };
  return attemptedRun({ ...run, id: account.claim }, run, account);
}
