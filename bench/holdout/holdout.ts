import assert from "node:assert/strict";
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ENVIRONMENT } from "../../core/grading/suites/holdout/files.ts";
import { importHoldout } from "../../core/grading/suites/holdout/importing/import-holdout.ts";
import { openWorkspace } from "../../core/base/workspace/workspace.ts";
import type { HoldoutImported, RuleFigures } from "../../schemas/holdout.ts";
import { Report } from "../../schemas/report.ts";
import { say, type Benchmark, type Figure } from "../benchmark.ts";
import { SCALE } from "../events.ts";
import { timed, timedWithMemory } from "../measure.ts";
import { DATASET, emptyWorkspace, pin } from "../workspace.ts";
import { readCorpus, writeCorpus } from "./corpus.ts";
import { RULES, writeFeed } from "./feed.ts";

export const holdoutCorpus: Benchmark = {
  description: "100 held-out rules on the SpamAssassin corpus, from mail to the report",
  run: (folder) => measure(folder, 6046),
};

export const holdout: Benchmark = {
  description: "the same on 45,000 messages, and that the feed's hits are computed once",
  run: (folder) => measure(folder, 45_000),
};

async function measure(folder: string, size: number): Promise<Figure[]> {
  const messages = Math.round(size * SCALE);
  const workspace = await emptyWorkspace(folder);
  const { root, groundseal } = workspace;
  say("Importing…");
  const { imported, events, seconds, feedRuns, feedSeconds } = await importFeed(
    folder,
    root,
    messages,
  );
  assert.equal(events, messages);
  say(`Pinning, after ${seconds.toFixed(0)} s…`);
  pin(workspace, ENVIRONMENT);
  await addAgent(join(root, "variants"));
  say("Running…");
  const run = timed(groundseal("run", DATASET, "--yes"));
  say(`Grading, after ${run.seconds.toFixed(0)} s…`);
  const grade = timedWithMemory(groundseal("grade", DATASET));
  const report = timed(groundseal("report", DATASET, "--json"));
  const overall = Report.parse(JSON.parse(report.stdout)).holdout?.overall;
  const agent = overall?.variants[0];
  assert(overall && agent, "The report has no rules side by side");
  assert.equal(agent.scored, imported);

  // Running the feed again for each case would make this at least 1.
  const ofFeed = (run.seconds + grade.seconds + report.seconds) / imported / feedSeconds;
  return [
    { name: "messages", value: events, unit: "events" },
    { name: "held out", value: imported, unit: "cases" },
    { name: "import", value: seconds, unit: "s" },
    { name: "import: run on the corpus", value: feedRuns, unit: "rules", atMost: RULES },
    { name: "import: the feed, once", value: feedSeconds, unit: "s" },
    { name: "run", value: run.seconds, unit: "s" },
    { name: "grade", value: grade.seconds, unit: "s" },
    { name: "grade: peak memory", value: grade.mebibytes, unit: "MiB" },
    { name: "report", value: report.seconds, unit: "s" },
    { name: "those three for a case, against the feed", value: ofFeed, unit: "×", atMost: 0.5 },
    ...means("feed", overall.expert),
    ...means("agent", agent),
  ];
}

/** In this process, so that its progress shows when the feed is run. */
async function importFeed(
  folder: string,
  root: string,
  messages: number,
): Promise<HoldoutImported & { seconds: number; feedRuns: number; feedSeconds: number }> {
  const [mbox, labels, feed] = [
    join(folder, "mail.mbox"),
    join(folder, "labels.csv"),
    join(folder, "feed"),
  ];
  writeCorpus(readCorpus(), messages, { mbox, labels });
  writeFeed(feed);
  const starts: number[] = [];
  const onProgress = (message: string): void => {
    if (message.startsWith("Running rule")) starts.push(performance.now());
  };
  const workspace = await openWorkspace(root);
  const start = performance.now();
  const options = { dataset: DATASET, table: "mail", feed, corpus: [mbox], labels, onProgress };
  const result = await importHoldout(workspace, options).finally(() => workspace.close());
  return {
    ...result,
    seconds: (performance.now() - start) / 1000,
    feedRuns: starts.length,
    feedSeconds: (Math.max(...starts) - Math.min(...starts)) / 1000,
  };
}

async function addAgent(variants: string): Promise<void> {
  await mkdir(variants, { recursive: true });
  await copyFile(new URL("agent.mjs", import.meta.url), join(variants, "agent.mjs"));
  await writeFile(
    join(variants, "blocker.yaml"),
    "family: scripted\ncommand: [node, agent.mjs]\nfiles: [agent.mjs]\n",
  );
}

function means(author: string, figures: RuleFigures): Figure[] {
  const names = [
    "truePositives",
    "falsePositives",
    "uniqueTruePositives",
    "score",
    "brittleness",
    "mutationRecall",
  ] as const;
  return names.map((name) => ({
    name: `${author}: mean ${name}`,
    value: figures[name] ?? NaN,
    unit: "",
  }));
}
