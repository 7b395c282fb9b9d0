import type { Absence } from "../../../../schemas/criteria/fact.ts";
import type { EnvironmentFile } from "../../../../schemas/environment.ts";
import { replay, resultDigest, type ReplayableView } from "../../../environments/evidence.ts";
import { dependsOn } from "../dependence.ts";
import { listed, mentions } from "../mentions.ts";
import { shownByAny, type Shown } from "../shown.ts";
import type { RecordedQuery } from "../tool-results.ts";
import { missingEvent, presentEvent } from "./missing-event.ts";
import { preparePlantings } from "./plantings.ts";
import { isSoughtBy, wouldFind } from "./would-find.ts";

interface Setting {
  view: ReplayableView;
  definition: EnvironmentFile;
  /** Its text says where and when an agent would look. */
  task: string;
}

/** Whether one of a run's queries shows the absence: as a survey, or since it would have found the event. */
export async function shownAbsent(
  absent: Absence,
  queries: readonly RecordedQuery[],
  setting: Setting,
): Promise<Shown> {
  const whole = queries.filter(({ result }) => !result.truncated);
  const surveyed = await shownByAny(whole, (query) => isSurvey(setting.view, query, absent));
  if (surveyed === true || whole.length === 0) return surveyed;
  return (await searchedFor(absent, whole, setting)) || surveyed;
}

/** A result that holds all of `among`, from the evidence, and has no row with all of `of`. */
async function isSurvey(
  view: ReplayableView,
  query: RecordedQuery,
  { of, among }: Absence,
): Promise<Shown> {
  const { rows } = query;
  if (!among?.every((wanted) => rows.some((row) => mentions(row, wanted)))) return false;
  if (rows.some((row) => of.every((wanted) => mentions(row, wanted)))) return false;
  let all: Shown = true;
  for (const wanted of among) {
    const shown = await dependsOn(view, query, wanted);
    if (shown === false) return false;
    if (shown !== true) all = shown;
  }
  return all;
}

async function searchedFor(
  absent: Absence,
  queries: readonly RecordedQuery[],
  { view, definition, task }: Setting,
): Promise<Shown> {
  const missing = await missingEvent(view, definition, absent);
  if (typeof missing === "string") return { doubt: missing };
  // The audit disputes such a criterion.
  if (await presentEvent(view, missing, missing.traits)) return false;

  const plantingsFor = await preparePlantings(view, missing, task);
  const sought = ({ text }: RecordedQuery): number =>
    missing.traits.filter((trait) => isSoughtBy(text, trait)).length;
  const likeliest = queries.toSorted((left, right) => sought(right) - sought(left));
  const inDoubt = (why: string): Shown => ({
    doubt: `A query that may show the lack of ${listed(absent.of)} ${why} when it is run again.`,
  });
  return shownByAny(likeliest, async ({ text, result }) => {
    const finds = await wouldFind({ view, missing, query: text, result }, await plantingsFor(text));
    if (finds !== true) return finds ?? inDoubt("fails");
    const again = await replay(view, {}, text);
    if (!again.ok) return inDoubt("fails");
    if (again.usesChance) return inDoubt("depends on chance");
    return resultDigest(again.result) === resultDigest(result) || inDoubt("gives another result");
  });
}
