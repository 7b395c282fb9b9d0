import type { NextStep } from "../../schemas/standing.ts";
import { firstFew, indent, lines } from "../layout.ts";

/** The reason is a comment, so that a whole line can be pasted into a shell. */
export function showNext(...steps: NextStep[]): string {
  if (steps.length === 0) return "";
  const rows = steps.map(({ command, why }) => `${command}  # ${why}`);
  return `Next:\n${indent(lines(...firstFew(rows)))}`;
}
