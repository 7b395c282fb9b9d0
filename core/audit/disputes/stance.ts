import type { AnswerGroup } from "../../../schemas/audit.ts";

/** What the runs of one answer group have in common. */
export type Stance = Pick<AnswerGroup, "answer" | "accepted" | "failure" | "givesKey" | "terse">;

export function stanceKey({ answer, accepted, failure, terse, givesKey }: Stance): string {
  return JSON.stringify([answer, accepted, failure, terse, givesKey]);
}

export function describeStance({ answer, failure, accepted }: Stance): string {
  return answer ?? failure ?? (accepted ? "Passed" : "No answer read");
}
