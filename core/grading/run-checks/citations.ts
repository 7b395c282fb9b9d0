import type { CriterionOf } from "../../../schemas/criterion.ts";
import type { Step } from "../../../schemas/transcript.ts";
import { plural, unique } from "../../base/values.ts";
import { alternativesOf, listed, mentions, searchable } from "../backing/mentions.ts";
import { trustedResults } from "../backing/tool-results.ts";
import { replyText } from "../checks/index.ts";
import { readList } from "../reading/list.ts";
import { NO_RECORD, passUnless, type RunCheck } from "../criteria/run-check.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";

/** A shorter id could occur inside another value by chance, so it must be a value of its own. */
const DISTINCTIVE_LENGTH = 8;
const MOST_CITED = 10_000;

export const citations: RunCheck<CriterionOf<"citations">> = (criterion) => ({
  version: 3,
  mended: {
    3: `Lists are read after labels and with commas of other languages. ${REASONING_MENDED}`,
  },
  grade({ output, steps }) {
    if (!steps) return NO_RECORD;
    const { field, required, relevant, atLeast, maxIrrelevant = Infinity } = criterion;
    const cited = unique((readList(replyText(output, field) ?? "") ?? []).map(normalId));
    if (cited.length > MOST_CITED)
      return passUnless([`It cites over ${plural(MOST_CITED, "event")}.`]);

    const bearing = new Set([...required.flat(), ...relevant].map(normalId));
    const invented = neverReturned(cited, steps);
    const irrelevant = cited.filter((id) => !bearing.has(id));
    const missing = required.filter(
      (wanted) => !alternativesOf(wanted).some((id) => cited.includes(normalId(id))),
    );
    const grade = passUnless([
      cited.length < atLeast &&
        `It cites ${plural(cited.length, "event")} in ${JSON.stringify(field)}, and needs ${atLeast}.`,
      invented.length > 0 && `It cites ${listed(invented)}, which no tool returned to it.`,
      missing.length > 0 && `It does not cite ${listed(missing)}.`,
      irrelevant.length > maxIrrelevant &&
        `It cites ${plural(irrelevant.length, "irrelevant event")}, over the limit of ${maxIrrelevant}: ${listed(irrelevant)}.`,
    ]);
    return { ...grade, metrics: { inventedCitations: invented.length } };
  },
});

function normalId(id: string): string {
  return searchable([id]);
}

function neverReturned(cited: readonly string[], steps: readonly Step[]): string[] {
  const results = trustedResults(steps);
  const values = new Set(results.flatMap(({ rows }) => rows.flat().map(normalId)));
  const all = [...values].join("\n");
  const prose = searchable(
    results.flatMap(({ result }) => (typeof result === "string" ? result : [])),
  );
  return cited.filter(
    (id) => !values.has(id) && !mentions(id.length < DISTINCTIVE_LENGTH ? prose : all, id),
  );
}
