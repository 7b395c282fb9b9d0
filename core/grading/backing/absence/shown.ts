import type { Absence } from "../../../../schemas/criteria/fact.ts";
import type { EnvironmentFile } from "../../../../schemas/environment.ts";
import type { Grade } from "../../../../schemas/grade.ts";
import type { QueryResult } from "../../../../schemas/query.ts";
import { replay, resultDigest, type ReplayableView } from "../../../environments/engine/replay.ts";
import { alternativesOf, listed, mentions, searchable } from "../mentions.ts";
import { cellsOf } from "./cells.ts";
import { missingEvent, presentEvent } from "./missing-event.ts";
import { preparePlantings } from "./plantings.ts";
import { isSoughtBy, wouldFind } from "./would-find.ts";

export interface Asked {
  query: string;
  result: QueryResult;
}

interface Setting {
  view: ReplayableView;
  definition: EnvironmentFile;
  /** Its text says where and when an agent would look. */
  task: string;
}

/** Gives a function that decides whether a run's queries show the absence. */
export function absenceGrader(
  absent: Absence,
  { view, definition, task }: Setting,
): (queries: readonly Asked[]) => Promise<Grade> {
  let reading: ReturnType<typeof missingEvent> | undefined;
  let preparing: ReturnType<typeof preparePlantings> | undefined;
  const lacked = listed(absent.of);

  return async (queries) => {
    const whole = queries.filter(({ result }) => !result.truncated);
    let doubt: string | undefined;
    async function settles(asked: Asked, shows: boolean | undefined): Promise<boolean> {
      if (shows === false) return false;
      if (shows && (await isRepeatable(view, asked))) return true;
      doubt ??= `A query may show that the evidence lacks ${lacked}, but ${shows ? "it does not give the same result again" : "it fails when it is tried on other evidence"}.`;
      return false;
    }

    for (const asked of whole)
      if (await settles(asked, await isSurvey(view, asked, absent))) return { outcome: "pass" };
    const missing = await (reading ??= missingEvent(view, definition, absent));
    if (typeof missing === "string") return { outcome: "unsettled", reason: missing };
    const isFalse = (await presentEvent(view, missing, missing.traits)) !== undefined;

    const sought = ({ query }: Asked): number =>
      missing.traits.filter((trait) => isSoughtBy(query, trait)).length;
    const likeliestFirst = whole.toSorted((left, right) => sought(right) - sought(left));
    for (const asked of isFalse ? [] : likeliestFirst) {
      const plantingsFor = await (preparing ??= preparePlantings(view, missing, task));
      const shows = await wouldFind({ view, missing, ...asked }, await plantingsFor(asked.query));
      if (await settles(asked, shows)) return { outcome: "pass" };
    }
    if (doubt !== undefined) return { outcome: "unsettled", reason: doubt };
    const cause = isFalse ? " In fact an event holds that, so the criterion is wrong." : "";
    const reason = `No tool result shows that the evidence lacks ${lacked}.${cause}`;
    return { outcome: "fail", reason };
  };
}

/** A result that holds all of `among`, from the evidence, and has no row with all of `of`. */
async function isSurvey(
  view: ReplayableView,
  { query, result }: Asked,
  { of, among }: Absence,
): Promise<boolean | undefined> {
  const rows = rowTexts(result);
  if (!among?.every((wanted) => rows.some((row) => mentions(row, wanted)))) return false;
  if (rows.some((row) => of.every((wanted) => mentions(row, wanted)))) return false;
  for (const wanted of among) {
    const outcome = await replay(view, { replaced: { values: alternativesOf(wanted) } }, query);
    if (!outcome.ok) return undefined;
    if (rowTexts(outcome.result).some((row) => mentions(row, wanted))) return false;
  }
  return true;
}

function rowTexts({ rows }: QueryResult): string[] {
  return rows.map((row) => searchable(cellsOf(row).map(({ text }) => text)));
}

async function isRepeatable(view: ReplayableView, { query, result }: Asked): Promise<boolean> {
  const again = await replay(view, {}, query);
  return again.ok && !again.usesChance && resultDigest(again.result) === resultDigest(result);
}
