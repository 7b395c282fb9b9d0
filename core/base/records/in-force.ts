// What the statements add up to. Nothing here is stored: void is a hash that no longer matches.
import type { Hash } from "../../../schemas/primitives.ts";
import type { Checkpoint } from "../../../schemas/statement.ts";
import { ofKind, type Authentic, type Records } from "./statements.ts";

export function rejectionsOf(
  statements: readonly Authentic[],
  checkpoint: Checkpoint,
  subject: Hash,
): Authentic<"rejection">[] {
  return ofKind(statements, "rejection").filter(
    (rejection) => rejection.checkpoint === checkpoint && rejection.subjects.includes(subject),
  );
}

/** An approval holds only if its signer had seen every rejection of the same thing. */
function approvalsOf<Kind extends "plan" | "certificate" | "pin">(
  statements: readonly Authentic[],
  kind: Kind,
  subject: Hash,
): Authentic<Kind>[] {
  return ofKind(statements, kind).filter(
    (approval: Authentic) =>
      approval.subjects.includes(subject) &&
      rejectionsOf(statements, approval.checkpoint, subject).every(({ id }) =>
        approval.follows.includes(id),
      ),
  );
}

export function planApproval(
  statements: readonly Authentic[],
  planHash: Hash,
): Authentic<"plan"> | undefined {
  return approvalsOf(statements, "plan", planHash).at(-1);
}

/** The certificates in force for an environment, one for each signer. */
export function certificatesOf(
  statements: readonly Authentic[],
  environment: { name: string; hash: Hash },
  terms: Hash,
): Authentic<"certificate">[] {
  const certificates = approvalsOf(statements, "certificate", environment.hash).filter(
    (certificate) => certificate.environment === environment.name && certificate.terms === terms,
  );
  const bySigner = new Map(certificates.map((certificate) => [certificate.signer, certificate]));
  // One key under two names is still one person.
  return [
    ...new Map(
      [...bySigner.values()].map((certificate) => [certificate.key, certificate]),
    ).values(),
  ];
}

/** Pins that no rejection of their own version overrides, oldest first. */
export function pinsOf(statements: readonly Authentic[]): Authentic<"pin">[] {
  return ofKind(statements, "pin").filter((pin) => {
    const atTheTime = statements.filter(({ version }) => version <= pin.version);
    return approvalsOf(atTheTime, "pin", pin.subjects[0] ?? "").includes(pin);
  });
}

/** The version that new statements belong to: the one after the newest pin, even a revoked one. */
export function draftVersion({ statements, revokedPins }: Records): number {
  return Math.max(pinsOf(statements).at(-1)?.version ?? 0, ...revokedPins) + 1;
}
