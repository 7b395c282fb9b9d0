import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { openDataset } from "../../../../core/grading/loading/load.ts";
import { importRuns } from "../../../../core/results/importing/import-runs.ts";
import { report } from "../../../../core/results/scores/score.ts";
import { importHits } from "../../../../core/grading/suites/holdout/importing/import-hits.ts";
import { jsonLines } from "../../../environments/evidence-workspace.ts";
import { checkpointsOf } from "../../../support/checkpoints.ts";
import { temporaryWorkspace } from "../../../support/workspace.ts";
import { importExample } from "./example.ts";

test("folders may label the corpus, and no name, id or column tells an agent the class", async () => {
  const place = await temporaryWorkspace();
  const folderOf = async (name: string, subject: string) => {
    const rows = [1, 2].map((n) => ({ id: `${name}-${n}`, subject, path: `in/${name}/${n}` }));
    return `${name}=${dirname(await place.write(`../${name}/${name}.ndjson`, jsonLines(...rows)))}`;
  };
  await place.write("../feed/idle.sql", "SELECT * FROM events WHERE false");
  const rule = await place.write(
    "../feed/prize.sql",
    "\uFEFFFROM events WHERE subject = 'Win';\r\n",
  );
  const corpus = [await folderOf("spam", "Win"), await folderOf("ham", "Lunch")];
  const options = { feed: dirname(rule), corpus, labels: undefined, tp: ["spam"], fp: ["ham"] };
  const { imported, skipped, notes } = await importExample(place, options);
  expect({ imported, skipped }).toEqual({ imported: 1, skipped: 1 });
  expect(notes).toContain("The column path names the class, and was dropped.");
  for (const file of ["evidence/corpus/0001.ndjson", "cases/holdout.jsonl"]) {
    const text = await readFile(join(place.root, "datasets/mail/corpus", file), "utf8");
    expect(text).toContain("Win");
    expect(text).not.toMatch(/spam|ham/);
  }
  await expect(importExample(place, options)).rejects.toThrow("exists already");
});

test("bad input is named, and leaves no dataset", async () => {
  const place = await temporaryWorkspace();
  await expect(importExample(place, { neither: [] })).rejects.toThrow('counts on "bulk"');
  const labels = await place.write("../labels.csv", "id,label\nm1,fraud\nm99,fraud\n");
  await expect(importExample(place, { labels })).rejects.toThrow(/labels\.csv:3: .*"m99"/);
  const feed = dirname(await place.write("../feed/typo.sql", "FROM events WHERE subjet = ''"));
  await expect(importExample(place, { feed })).rejects.toThrow(/typo\.sql: .*subjet/);
  expect(existsSync(join(place.root, "datasets/mail"))).toBe(false);
});

test("rules in MQL are scored from hit lists, the feed's and the agent's", async () => {
  const place = await temporaryWorkspace();
  const { workspace, root, write } = place;
  await write("../feed/other.mql", "type.inbound");
  const rule = await write("../feed/lure.yml", 'name: Lure\nsource: subject.subject == "x"\n');
  const hits = await write("../feed.csv", "rule,id\nLure,m1\nLure,m2\nLure,m17\nother,m1\n");
  await importExample(place, { feed: dirname(rule), hits, language: "mql", holdOut: ["lure"] });
  const plan = await readFile(join(root, "datasets/mail/plan.yaml"), "utf8");
  await write("datasets/mail/plan.yaml", `${plan}council: none\n`);
  await checkpointsOf(place, "mail").pass({ kind: "plan" });
  const answer = jsonLines({ case: "lure", variant: "ade", output: "```mql\nbody.links\n```" });
  await importRuns(workspace, { dataset: "mail", file: await write("../runs.jsonl", answer) });
  const before = await report(workspace, "mail", { provisional: true });
  expect(before.variants).toMatchObject([{ unsettled: 1 }]);
  expect(before.holdout?.overall.expert).toMatchObject({ score: 0.5, mutationRecall: null });

  const file = await write("../ade.csv", "rule,id\nbody.links,m1\nbody.links,m2\n");
  await importHits(workspace, { dataset: "mail", file });
  const after = await report(workspace, "mail", { provisional: true });
  expect(after.variants).toMatchObject([{ passed: 1 }]);
  expect(after.holdout?.overall.variants).toMatchObject([{ score: 0.75 }]);
});

test.each([
  [{}, undefined, "2000-01-01T00:00:00Z"],
  [{ "@timestamp": "2024-03-01T10:00:00.5+01:00" }, undefined, "2024-03-01T09:00:01Z"],
  [
    { date: "2038-01-01T00:00:00Z", received: "2024-03-01T09:00:00Z" },
    undefined,
    "2024-03-01T09:00:01Z",
  ],
  [{ date: "2038-01-01T00:00:00Z" }, "2024-01-01T00:00:00Z", "2024-01-01T00:00:00Z"],
])("a corpus with the times %j and --clock %s has the clock %s", async (times, clock, expected) => {
  const place = await temporaryWorkspace();
  const events = await place.write("../events.ndjson", jsonLines({ id: "a", n: 1, ...times }));
  const feed = dirname(await place.write("../feed/all.sql", "FROM events"));
  await importExample(place, { feed, corpus: [`fraud=${events}`], labels: undefined, clock });
  const { environments } = await openDataset(place.workspace, "mail");
  expect(environments[0]?.definition.clock).toBe(expected);
});
