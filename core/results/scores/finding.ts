import type { Report, VariantResult } from "../../../schemas/report.ts";
import { plural, sum, truncate } from "../../base/values.ts";
import { count, percent, range, unjudgedCaution } from "./figures.ts";
import { ROUNDING } from "./usage.ts";

const LONGEST_NAME = 80;
const MOST_NAMED = 3;

/** How a variant's name is written into a sentence. */
type Spelling = (name: string) => string;

const shortened: Spelling = (name) => truncate(name, LONGEST_NAME);

type Planned = Pick<Report, "cases" | "rounds" | "variants">;

/** What the leaderboard comes to. It names no winner while an incomplete variant could lead. */
export function findingOf({ variants }: Pick<Report, "variants">, spell = shortened): string {
  const ranked = variants.filter(({ rank }) => rank !== null);
  const [best] = ranked;
  if (variants.length === 0) return "There are no runs yet.";
  if (!best) return "No variant is ranked: each is incomplete, or has no run that was scored.";
  const contenders = variants.filter(({ couldLead }) => couldLead);
  if (contenders.length > 0) return undecided(best, contenders, spell);

  const tied = ranked.filter(({ rank }) => rank === best.rank).length - 1;
  const behind = variants.filter(({ complete }) => !complete).length;
  return sentences(
    `${spell(best.name)} passes ${percent(best.passRate)} of the time (95% interval: ${range(best.interval)}).`,
    tied > 0
      ? `None scores higher, but the data cannot separate it from ${plural(tied, "other variant")}.`
      : ranked.length > 1 && "It ranks first.",
    behind > 0 && `${plural(behind, "incomplete variant")} can no longer catch up.`,
  );
}

function undecided(
  best: VariantResult,
  contenders: readonly VariantResult[],
  spell: Spelling,
): string {
  const leastOf = ({ possibleRate }: VariantResult): number => possibleRate?.[0] ?? 0;
  const named = contenders.toSorted((left, right) => leastOf(right) - leastOf(left));
  const outlookOf = (variant: VariantResult): string =>
    leastOf(variant) > (best.passRate ?? 0) + ROUNDING
      ? `${spell(variant.name)} lacks ${lackOf(variant)}, and will pass at least ${percent(leastOf(variant))} in any event.`
      : `${spell(variant.name)} lacks ${lackOf(variant)}, and could still come first.`;
  const others = contenders.length - MOST_NAMED;
  return sentences(
    "No winner can be named yet.",
    ...named.slice(0, MOST_NAMED).map(outlookOf),
    others > 0 && `${plural(others, "more incomplete variant")} could lead.`,
    `No complete variant passes more than ${percent(best.passRate)}.`,
  );
}

function lackOf({ missing, unjudged = 0 }: VariantResult): string {
  const lacks = [
    missing > 0 && plural(missing, "run"),
    unjudged > 0 && `the judge's verdict on ${plural(unjudged, "run")}`,
  ];
  return lacks.filter(Boolean).join(" and ");
}

/** It says that every case has its rounds only if that is so. */
export function describeRounds({ cases, rounds, variants }: Planned): string {
  const missing = sum(variants.map((variant) => variant.missing));
  return missing === 0 && variants.length > 0
    ? `${plural(cases, "case")}, at least ${plural(rounds, "round")} each.`
    : `${plural(cases, "case")}. The plan calls for ${plural(rounds, "round")} of each, but ${missing > 0 ? plural(missing, "run is", "runs are") : "all runs are"} missing.`;
}

/** Names each variant that lacks runs or verdicts, or whose runs the harness lost. */
export function incompleteCautions(
  { cases, rounds, variants }: Planned,
  spell = shortened,
): string[] {
  const faulty = variants.filter(({ faults }) => faults > 0);
  const faults = faulty.map((variant) => `${count(variant.faults)} of ${spell(variant.name)}`);
  return [
    ...variants.flatMap((variant) => [
      variant.missing > 0 &&
        `${spell(variant.name)} is incomplete, and is not ranked: it lacks ${count(variant.missing)} of its ${plural(cases * rounds, "planned run")}.`,
      unjudgedCaution({ name: spell(variant.name), unjudged: variant.unjudged }),
    ]),
    faulty.length > 0 &&
      `Runs that ended in a harness fault count for nobody: ${faults.join(", ")}.`,
  ].filter((caution) => caution !== false);
}

function sentences(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join(" ");
}
