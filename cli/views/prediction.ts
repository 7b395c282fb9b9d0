import { plural } from "../../core/base/values.ts";
import type { Flip } from "../../schemas/flip.ts";
import type { Prediction, PredictionCheck } from "../../schemas/prediction.ts";
import { lines, paragraphs } from "../layout.ts";
import { flipTable, showFlips, showMended } from "./flips.ts";

export function showPrediction({ dataset, number, flips }: Prediction): string {
  return paragraphs(
    flips.length === 0
      ? `Prediction ${number}: nothing will flip.`
      : lines(`Prediction ${number}: these will flip, and nothing else.`, flipTable(flips)),
    `Make the change, then check it with \`groundseal grade ${dataset} --provisional\`.`,
  );
}

/** A prediction that was just decided lists every flip itself. */
export function showRegrade(flips: readonly Flip[], check?: PredictionCheck): string | undefined {
  if (!check) return showFlips(flips);
  const { number, state, expected, missing, unexpected, pending } = check;
  if (state === "unchanged" || state === "pending") {
    const cause =
      pending > 0
        ? `it waits for the grades of ${plural(pending, "run")}`
        : "nothing has changed yet";
    return paragraphs(showFlips(flips), `Prediction ${number} stays open: ${cause}.`);
  }
  const counts = `${expected.length} expected, ${missing.length} missing, ${unexpected.length} unexpected`;
  return lines(
    `Prediction ${number} ${state === "held" ? "held" : "DID NOT HOLD"}: ${counts}.`,
    ...Object.entries({ Unexpected: unexpected, Missing: missing, Expected: expected }).map(
      ([title, some]) => some.length > 0 && lines(`${title}:`, flipTable(some)),
    ),
    showMended([...unexpected, ...expected]),
  );
}

export function exitStatusOf(check: PredictionCheck | undefined): number {
  return check?.state === "surprised" ? 1 : 0;
}
