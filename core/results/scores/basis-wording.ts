import type { JudgeSummary } from "../../../schemas/judge.ts";
import { plural, truncate } from "../../base/values.ts";
import { percent } from "./figures.ts";

export const PIN_NOTE =
  "A pin proves who signed which files after which audit, not that their truth is right.";

/** Whether the judge was certified, and a line for each of its seats. */
export function judgeFacts({ name, certificate, seats }: JudgeSummary): string[] {
  const standing = certificate
    ? `certified by ${certificate.signer}: at most ${percent(certificate.falsePassBound)} false passes, from ${plural(certificate.examples, "example")}`
    : "not certified";
  return [
    `${name}, ${standing}`,
    ...seats.map(({ model, family, ownFamily }) => {
      const favoured = ownFamily.map((variant) => truncate(variant, 80)).join(", ");
      const bias = favoured && `. It may favour its own family: ${favoured}`;
      return `Seat ${model} (${family})${bias}`;
    }),
  ];
}
