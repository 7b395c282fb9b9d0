import type { MendedCheck } from "../../../schemas/flip.ts";

export interface Versioned {
  /** Part of every grade's key: raise it when the same run could be graded differently. */
  readonly version: number;
  /** By version, what it mended. A regrade shows this beside the results that flip. */
  readonly mended?: Readonly<Record<number, string>>;
}

/** Shared, since every check that reads a reply leaves out its reasoning in the same way. */
export const REASONING_MENDED =
  "Drafts in the reasoning markers of more model families, such as [THINK], are no longer graded.";

/** What was mended after `from`, or else ever. Nothing if the check decides as it did then. */
export function mendedSince(
  check: string,
  { version, mended = {} }: Versioned,
  from?: number,
): MendedCheck | undefined {
  const later = Object.entries(mended).filter(([at]) => Number(at) > (from ?? 0));
  const [first] = later;
  if (!first) return undefined;
  const reason = later.map(([, sentence]) => sentence).join(" ");
  return { check, from: from ?? Number(first[0]) - 1, to: version, reason };
}

export function describeMended({ check, from, to, reason }: MendedCheck): string {
  return `The check ${check} went from version ${from} to ${to}. ${reason}`;
}
