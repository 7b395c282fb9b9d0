import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { showSanity } from "../../cli/views/sanity.ts";
import { checkEvidence } from "../../core/audit/council/check-evidence.ts";
import type { VerifiedDataset } from "../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../core/grading/loading/load.ts";
import { dialectOf } from "../../core/environments/evidence/engines.ts";
import { openEvidence } from "../../core/environments/evidence/evidence.ts";
import { requireResult } from "../../core/environments/evidence/query.ts";
import { checkSanity } from "../../core/audit/sanity/check-sanity.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { duckdb } from "./contract/duckdb.ts";
import { kusto } from "./contract/kusto.ts";
import { simulator } from "./contract/simulator.ts";
import { splunk } from "./contract/splunk.ts";
import { CLOCK, EVENTS, HOSTILE, VISIBLE, type Subject } from "./contract/subject.ts";
import { writeLab } from "./evidence-workspace.ts";

afterEach(() => void vi.unstubAllEnvs());

async function opened(start: () => Promise<Subject>) {
  const [place, subject] = [await temporaryWorkspace(), await start()];
  const evidence = openEvidence(place.workspace);
  onTestFinished(async () => {
    await evidence.close();
    await subject.close();
  });
  const { definition, files } = await subject.holding(EVENTS);
  await writeLab(place, { definition: { ...definition, clock: CLOCK }, files });
  const dataset = (await openDataset(place.workspace, "hunt")) as VerifiedDataset;
  const environment = dataset.environments[0]!;
  const view = (await evidence.viewOf(dataset, environment))!;
  return { place, subject, dataset, environment, view };
}

test.each(Object.entries({ duckdb, kusto, splunk }))(
  "groundseal's own queries give the same answers on %s",
  async (_, start) => {
    const { environment, view } = await opened(start);
    const dialect = dialectOf(environment.definition);
    const column = async (query: string, name: string) =>
      (await requireResult(view, query)).rows.map((row) => String(row[name]));
    const { id } = VISIBLE[1]!;

    expect(await column(dialect.count("events"), "events")).toEqual(["3"]);
    const byId = dialect.hasIdAmong(["id"], [id, "4"]);
    expect(await column(dialect.rows("events", byId), "note")).toEqual([HOSTILE]);
    const byTwo = dialect.hasIdAmong(["id", "note"], [`${id}\x1f${HOSTILE}`]);
    expect(await column(dialect.texts("events", ["id"], byTwo), "id")).toEqual([id]);
    const notes = await column(dialect.distinctValues("events", "note"), "value");
    expect(notes).toEqual([HOSTILE, "on the clock", "plain"]);
    const matching = dialect.rowsMatching("events", ["id", "note"], String.raw`drop\s+table|later`);
    expect(await column(matching, "text")).toEqual([`${id} ${HOSTILE.toLowerCase()}`]);
    if (dialect.doubtfulIds)
      expect(await column(dialect.doubtfulIds("events", ["id", "note"], 5), "id")).toEqual([]);
    const { timeColumn } = (await view.describe()).tables[0]!;
    const [earlier, ...others] = await column(
      dialect.longestGaps("events", timeColumn!, 1),
      "earlier",
    );
    expect([Date.parse(earlier!), others]).toEqual([Date.parse(VISIBLE[1]!.time), []]);
  },
);

test("on a simulator, sanity says what it did not check, and the council may cite a tool", async () => {
  const { place, subject, dataset, environment, view } = await opened(simulator);
  const sanity = await checkSanity(place.workspace, dataset, environment);
  const environments = [{ name: "lab", cases: 1, ...sanity }];
  expect(showSanity({ dataset: "hunt", hash: "", met: true, environments })).toContain(
    "Not checked (leak-in-evidence)",
  );
  const cited = (quote: string) => checkEvidence({ query: subject.queries.all, quote }, "", view);
  expect((await cited("on the clock")).problem).toBeUndefined();
  expect((await cited("off the record")).problem).toContain("not in the query's result");
});
