import type { Report } from "../../../schemas/report.ts";
import { remoteCaution, whyUnpinned } from "../../dataset/wording.ts";
import { plural, sum, truncate, unique } from "../../base/values.ts";
import { elsewhereCautions, unreadableCaution } from "../../running/runs.ts";
import { unknownIdsCautions } from "./discretion.ts";
import { incompleteCautions } from "./finding.ts";
import { otherTriesCautions } from "./other-tries.ts";
import type { Gap } from "../../../schemas/gap.ts";

const LONGEST_NAME = 80;

/** What a reader must know before trusting the figures. */
export function cautionsOf({
  pin,
  departure,
  judge,
  cases,
  rounds,
  variants,
  disputes,
  heldBack,
  stale,
  gaps = [],
  unreadableVariants = [],
  elsewhere,
}: Report): string[] {
  const open = disputes.length + heldBack.disputes;
  const waivers = pin?.waivers.length ?? 0;
  const unsandboxed = variants.filter(({ isolation }) => isolation === "none");
  return [
    !pin && `Provisional: ${whyUnpinned(departure)}, so the truth and the results may change.`,
    pin?.superseded && "A newer version of this dataset supersedes this one.",
    ...(judge?.doubts ?? []).map((doubt) => `The judge's grades are provisional. ${doubt}`),
    ...incompleteCautions({ cases, rounds, variants }),
    ...unknownIdsCautions(heldBack.unknownIds),
    open > 0 && `${plural(open, "open dispute")}: the truth behind these results may be wrong.`,
    waivers > 0 && `It was certified with ${plural(waivers, "waiver")}, listed at the end.`,
    ...(pin?.fingerprints ?? []).map(remoteCaution),
    unsandboxed.length > 0 &&
      `Run without a sandbox, and so able to read the truth: ${unsandboxed.map(({ name }) => truncate(name, LONGEST_NAME)).join(", ")}.`,
    ...otherTriesCautions(variants),
    importedCaution(
      variants.filter(({ imported }) => imported).map(({ name }) => truncate(name, LONGEST_NAME)),
    ),
    ...unreadableVariants.map(unreadableCaution),
    ...elsewhereCautions(elsewhere),
    gaps.length > 0 && `${gapSummary(gaps)} ${gapAdvice(gaps)}`,
    stale > 0 && `Left out: ${plural(stale, "run")} of tasks that have changed since.`,
  ].filter((caution) => typeof caution === "string");
}

export function gapSummary(gaps: readonly Gap[]): string {
  const calls = plural(sum(gaps.map((gap) => gap.calls)), "call");
  const tools = unique(gaps.map(({ environment, tool }) => `${environment} ${tool}`));
  return `Gaps in the environment: it could not answer ${calls} to ${plural(tools.length, "tool")}.`;
}

export function gapAdvice(gaps: readonly Gap[]): string {
  const doubt = "A failure after a gap is unsettled, so pass rates may be too low.";
  const isSimulated = gaps.some(({ lacks }) => lacks === undefined);
  return isSimulated ? `${doubt} Mending the simulator reruns its cases.` : doubt;
}

/** Nothing here saw what such a variant was given: its tools, its limits, or the truth itself. */
export function importedCaution(variants: readonly string[]): string | false {
  const names = truncate(variants.join(", "), 300);
  return variants.length > 0 && `Imported, so not run under this dataset's conditions: ${names}.`;
}
