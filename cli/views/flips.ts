import { plural } from "../../core/system/text.ts";
import type { Flip } from "../../schemas/grading.ts";
import { firstFew, indent, lines, oneLine, table } from "../layout.ts";

const MOST_SHOWN = 20;

/** The results that an edit changed. Nothing if there are none. */
export function showFlips(flips: readonly Flip[]): string | undefined {
  if (flips.length === 0) return undefined;
  const rows = flips.map((flip) => [
    oneLine(flip.case, 40),
    oneLine(flip.variant, 40),
    `round ${flip.round}`,
    `${flip.from} → ${flip.to}`,
  ]);
  return lines(
    `${plural(flips.length, "result")} flipped:`,
    indent(lines(...firstFew(table(rows).split("\n"), MOST_SHOWN))),
  );
}
