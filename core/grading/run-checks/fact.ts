import type { Absence } from "../../../schemas/criteria/fact.ts";
import type { CriterionOf } from "../../../schemas/criterion.ts";
import { listed, mentions, searchable } from "../backing/mentions.ts";
import { trustedResults, type TrustedResult } from "../backing/tool-results.ts";
import { replyText } from "../checks/index.ts";
import { NO_RECORD, passUnless, type RunCheck } from "../criteria/run-check.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";

type Fact = CriterionOf<"fact">;

export const fact: RunCheck<Fact> = (criterion) => ({
  version: 3,
  mended: { 3: REASONING_MENDED },
  grade({ output, steps }) {
    if (!steps) return NO_RECORD;
    const { absent, stated, field } = criterion;
    const results = trustedResults(steps);
    return passUnless([
      unbacked(criterion, results),
      absent !== undefined &&
        !results.some((result) => showsAbsence(result, absent)) &&
        `No tool result shows that the evidence lacks ${listed(absent.of)}.`,
      (stated || field !== undefined) && unstated(criterion, output),
    ]);
  },
});

function unbacked({ values, together }: Fact, results: readonly TrustedResult[]): string | false {
  const rows = results.flatMap((result) => result.rows.map(searchable));
  const missing = values.filter((value) => !rows.some((row) => mentions(row, value)));
  if (missing.length > 0) return `No tool result backs ${listed(missing)}.`;
  const isApart = together && !rows.some((row) => values.every((value) => mentions(row, value)));
  return isApart && `No one row holds ${listed(values)}.`;
}

function unstated({ values, field }: Fact, output: string): string | false {
  const text = replyText(output, field) ?? "";
  // In JSON, the backslashes of a path are doubled.
  const reply = searchable([text, text.replace(/\\(["\\/])|\\[nrt]/g, "$1")]);
  const missing = values.filter((value) => !mentions(reply, value));
  return missing.length > 0 && `The reply does not state ${listed(missing)}.`;
}

function showsAbsence(result: TrustedResult, { of, among }: Absence): boolean {
  const asked = searchable(result.asked);
  if (result.isEmpty) return of.every((value) => mentions(asked, value));
  if (!among || result.isTruncated) return false;
  const rows = result.rows.map(searchable);
  return (
    among.every((value) => rows.some((row) => mentions(row, value))) &&
    !rows.some((row) => of.every((value) => mentions(row, value)))
  );
}
