import type { JudgeRef } from "../../../schemas/judge.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Standing } from "../../../schemas/standing.ts";
import type { PredicateOf, StatementKind, Subject } from "../../../schemas/statement.ts";
import { GroundsealError } from "../../base/errors.ts";
import { requireJudge } from "../../grading/judges/planned.ts";
import type { Draft } from "../../base/records/signing.ts";
import type { Authentic } from "../../base/records/statements.ts";
import type { Facts } from "../standing/facts.ts";
import { deriveStanding, statementsInForce } from "../standing/standing.ts";
import { unique } from "../../base/system/collections.ts";

export type CheckpointKind = Exclude<StatementKind, "resolution">;

type AddedBySigning = "workspace" | "signer" | "role" | "signedAt" | "hashScheme" | "note";

export type DraftOf<Kind extends CheckpointKind> = Draft<
  Omit<PredicateOf<Kind>, AddedBySigning> & { kind: Kind }
>;

/** The facts, and what follows from them. */
export interface Situation extends Facts {
  standing: Standing;
  statements: Authentic[];
}

export function situationOf(facts: Facts): Situation {
  return { ...facts, standing: deriveStanding(facts), statements: statementsInForce(facts) };
}

export function subjectOf(name: string, sha256: Hash): Subject {
  return { name, digest: { sha256 } };
}

export function placeOf(
  { standing }: Situation,
  followed: readonly { id: Hash }[],
): { dataset: string; version: number; follows: Hash[] } {
  const follows = unique(followed.map(({ id }) => id)).sort();
  return { dataset: standing.dataset, version: standing.version, follows };
}

/** Nobody signs for a judge that cannot be read. */
export function judgeOf({ judge, dataset }: Situation): JudgeRef | undefined {
  return judge && { name: judge.name, pin: requireJudge(judge, dataset.environments).pin };
}

export function outOfOrder({ standing }: Situation, message: string): GroundsealError {
  const steps = standing.next.map(({ command }) => `\`${command}\``);
  return new GroundsealError("out-of-order", message, `Next: ${steps.slice(0, 3).join(", ")}.`);
}
