import type { Reason, Spend, VariantResult } from "../../../schemas/report.ts";

export function percent(share: number | null | undefined): string {
  return share === null || share === undefined ? "–" : `${(share * 100).toFixed(1)}%`;
}

export function range([low, high]: readonly [number, number]): string {
  return `${percent(low)} to ${percent(high)}`;
}

export function count(number: number): string {
  return number.toLocaleString("en-US");
}

export function dollars(usd: number | null): string {
  if (usd === null) return "unknown";
  const digits = usd > 0 && usd < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return usd.toLocaleString("en-US", { style: "currency", currency: "USD", ...digits });
}

export function spent({ usd, unpriced }: Spend): string {
  if (unpriced === 0) return dollars(usd);
  return usd === 0 ? "an unknown amount" : `${dollars(usd)} and an unknown amount`;
}

export function duration(seconds: number | null): string {
  if (seconds === null) return "unknown";
  return seconds > 0 && seconds < 0.01 ? "under 0.01 s" : `${seconds.toFixed(2)} s`;
}

/** A shared rank is marked with `=`. */
export function placeOf(variant: VariantResult, all: readonly VariantResult[]): string {
  const isTied = all.some((other) => other !== variant && other.rank === variant.rank);
  return variant.rank === null ? "–" : `${variant.rank}${isTied ? "=" : ""}`;
}

/** How to read the leaderboard's charts and ranks. */
export function leaderboardNote(variants: readonly VariantResult[]): string {
  const among = variants.some(({ complete }) => !complete)
    ? " Ranks and leads are among the complete variants only."
    : "";
  return `The dot is the pass rate, and the bar shows how far it could be off. Variants that the data cannot separate share a rank (=).${among}`;
}

/** The heading of a column of figures that come from part of the variant's runs says so. */
export function columnName({ name, complete }: Pick<VariantResult, "name" | "complete">): string {
  return complete ? name : `(incomplete) ${name}`;
}

/** Names a variant that is incomplete through its judge's fault. */
export function unjudgedCaution({
  name,
  unjudged,
}: Pick<VariantResult, "name" | "unjudged">): string | false {
  if (!unjudged) return false;
  return `${name} is incomplete: the judge has given no verdict on ${count(unjudged)} of its runs.`;
}

export interface UnfinishedGroup {
  /** The field of a variant's result that counts them. */
  field: "refused" | "brokeDown";
  title: string;
  note: string;
  rows: (Pick<VariantResult, "name" | "hash" | "runs"> & { ended: number; reasons: Reason[] })[];
}

/** The runs that ended before there was an answer to grade, by who ended them. */
export function unfinishedGroups(variants: readonly VariantResult[]): UnfinishedGroup[] {
  return [
    {
      field: "refused" as const,
      title: "Refusals",
      note: "The provider declined these runs. They count against the variant, but are not wrong answers.",
      rows: variants.flatMap(({ name, hash, runs, refused: ended, refusals: reasons = [] }) =>
        ended ? { name, hash, runs, ended, reasons } : [],
      ),
    },
    {
      field: "brokeDown" as const,
      title: "Breakdowns",
      note: "These runs ended with no answer to grade, and count against the variant. Check that no setting or limit is the cause.",
      rows: variants.flatMap(({ name, hash, runs, brokeDown: ended, breakdowns: reasons = [] }) =>
        ended ? { name, hash, runs, ended, reasons } : [],
      ),
    },
  ].filter(({ rows }) => rows.length > 0);
}
