import { shortHash } from "../../core/base/data.ts";
import { plural } from "../../core/base/values.ts";
import type { JudgeSummary } from "../../schemas/judge.ts";
import { indent, lines, oneLine, percent } from "../layout.ts";

type Shown = Pick<JudgeSummary, "name" | "pin" | "certificate" | "seats">;

export function showJudge({ name, pin, certificate, seats }: Shown): string {
  const standing = certificate
    ? `certified by ${certificate.signer}: at most ${percent(certificate.falsePassBound)} false passes, from ${plural(certificate.examples, "example")}`
    : "not certified";
  const rows = seats.map(({ model, family, ownFamily }) => {
    const seat = `seat ${oneLine(model)} (${oneLine(family)})`;
    if (ownFamily.length === 0) return seat;
    return `${seat}: OWN FAMILY of ${oneLine(ownFamily.join(", "), 200)}, which it may favour`;
  });
  return lines(
    `The judge ${name}${pin ? ` (${shortHash(pin)})` : ""} is ${standing}.`,
    ...rows.map((row) => indent(row)),
  );
}

export function showDoubts(judge: JudgeSummary | null | undefined): string | undefined {
  if (!judge || judge.doubts.length === 0) return undefined;
  return `The judge's grades are PROVISIONAL:\n${indent(lines(...judge.doubts))}`;
}
