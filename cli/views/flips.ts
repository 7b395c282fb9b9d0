import { groupBy, plural } from "../../core/base/values.ts";
import { describeMended } from "../../core/grading/checks.ts";
import type { Flip } from "../../schemas/flip.ts";
import type { PredictedFlip } from "../../schemas/prediction.ts";
import { firstFew, indent, lines, oneLine, table } from "../layout.ts";

const MOST_SHOWN = 20;

/** The results that an edit or a mended check changed. Nothing if there are none. */
export function showFlips(flips: readonly Flip[]): string | undefined {
  if (flips.length === 0) return undefined;
  return lines(`${plural(flips.length, "result")} flipped:`, flipTable(flips), showMended(flips));
}

export function showMended(flips: readonly Flip[]): string | undefined {
  const mends = groupBy(
    flips.flatMap(({ mended = [] }) => mended),
    describeMended,
  );
  if (mends.size === 0) return undefined;
  return lines(
    ...[...mends].map(([said, same]) => `${said} This flipped ${plural(same.length, "result")}.`),
  );
}

export function flipTable(flips: readonly PredictedFlip[]): string {
  const rows = flips.map(
    ({ variant = "any variant", round, from = "any", to = "any", ...flip }) => [
      oneLine(flip.case, 40),
      oneLine(variant, 40),
      round === undefined ? "any round" : `round ${round}`,
      `${from} → ${to}`,
    ],
  );
  return indent(lines(...firstFew(table(rows).split("\n"), MOST_SHOWN)));
}
