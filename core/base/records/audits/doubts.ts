// One correction moves every score a little, so a record of changes holds votes instead of scores.
// That makes this arithmetic a part of its format: other results need another version of it.
import { CaseVotes, type Finding, type Panel, type Votes } from "../../../../schemas/audit.ts";
import { baseRates, posterior } from "./base-rates.ts";
import { evidenceUnder } from "./evidence.ts";

/** Enough to keep different evidence apart, and too few to show a machine's last bits. */
const DIGITS = 8;
/** From here, a reason says that a case's peers count against it. */
const NOTABLE_BASE_RATE = 0.1;
/** How the reason for a rejected answer ends. */
const REASON_END =
  /(; (?:none|\d+) passed)(?:, and about \d+% of (the cases around it|cases of type "(?:[^"\\]|\\.)*") look wrong)?\.$/;

export type Patterns = Pick<Votes, "patterns" | "patternOf">;

export interface Doubt {
  /** The chance that the case's truth is wrong. */
  score: number;
  /** The same chance, from its peers alone. */
  baseRate: number;
  /** The type that its peers share. */
  type: string | null;
}

/** The powers of ten that a number holds exactly. */
const SCALES = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

export function precise(number: number): number {
  // Arithmetic gives just what the far slower text does, unless the rounding is close to a tie.
  const scale = SCALES[DIGITS - 1 - Math.floor(Math.log10(number))] ?? NaN;
  const digits = Math.round(number * scale);
  const isClear = Math.abs(number * scale - digits) < 0.49;
  if (isClear && digits > 10 ** (DIGITS - 1) && digits < 10 ** DIGITS) return digits / scale;
  return Number(number.toPrecision(DIGITS));
}

/** Takes each case's `CaseVotes` as JSON. Most cases share theirs with many. */
export function patternsOf(votes: readonly string[]): Patterns {
  const places = new Map<string, number>();
  const patternOf = votes.map((pattern) => {
    const place = places.get(pattern) ?? places.size;
    if (place === places.size) places.set(pattern, place);
    return place;
  });
  return { patterns: [...places.keys()], patternOf };
}

export function readPattern(pattern: string): CaseVotes {
  return CaseVotes.parse(JSON.parse(pattern));
}

/** An audit is ranked when it is made, and again when it is recorded. */
const lastRanked = new WeakMap<Patterns["patternOf"], { panel: Panel; doubts: readonly Doubt[] }>();

/** In the order of the cases. Each is as doubtful as its most doubtful criterion. */
export function doubtsOf(votes: Patterns, panel: Panel): readonly Doubt[] {
  const last = lastRanked.get(votes.patternOf);
  const doubts = last?.panel === panel ? last.doubts : rank(votes, panel);
  lastRanked.set(votes.patternOf, { panel, doubts });
  return doubts;
}

function rank({ patterns, patternOf }: Patterns, panel: Panel): Doubt[] {
  const evidenceOf = evidenceUnder(panel);
  const weighed = patterns.map((pattern) => {
    const [type, ballots] = readPattern(pattern);
    return { type, evidence: Math.max(0, ...ballots.map(evidenceOf)) };
  });
  const types = patternOf.map((place) => weighed[place]?.type ?? null);
  const evidence = new Float64Array(patternOf.map((place) => weighed[place]?.evidence ?? 0));
  const rates = baseRates(types, evidence);
  return types.map((type, at) => {
    const baseRate = rates[at] ?? 0;
    return { score: precise(posterior(baseRate, evidence[at] ?? 0)), baseRate, type };
  });
}

/** `peers` is their name in an earlier reason, where it may be sealed. */
export function aboutPeers({ baseRate, type }: Doubt, peers?: string): string {
  if (baseRate < NOTABLE_BASE_RATE) return "";
  peers ??= type === null ? "the cases around it" : `cases of type ${JSON.stringify(type)}`;
  return `, and about ${Math.round(baseRate * 100)}% of ${peers} look wrong`;
}

/** A finding's reason as it reads under another doubt. */
export function reasonUnder({ kind, reason }: Finding, doubt: Doubt): string {
  // Most reasons neither speak of peers nor need to.
  if (doubt.baseRate < NOTABLE_BASE_RATE && reason.endsWith("passed.")) return reason;
  const end = kind === "rejected-answer" ? REASON_END.exec(reason) : null;
  if (!end) return reason;
  const now = `${end[1] ?? ""}${aboutPeers(doubt, end[2])}.`;
  return now === end[0] ? reason : reason.slice(0, end.index) + now;
}
