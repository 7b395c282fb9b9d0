import {
  FeedFile,
  type FeedHitsFile,
  type HoldoutImported,
  type RuleHits,
} from "../../../../../schemas/holdout.ts";
import { conditionsOf } from "../../../../dataset/loading/conditions.ts";
import { findEvidenceFiles } from "../../../../dataset/loading/evidence-files.ts";
import type { Engine } from "../../../../environments/engine/engine.ts";
import { unique } from "../../../../base/system/collections.ts";
import { ENVIRONMENT, evidenceKey, FEED_FILE, FEED_HITS_FILE, MUTATIONS_FILE } from "../files.ts";
import { caughtAmong, withMutations } from "../run-rule.ts";
import { scopeOf } from "../event-scope.ts";
import type { DraftFolder } from "./draft-folder.ts";
import { huntFeed } from "./feed-hits.ts";
import { holdOut } from "./hold-out.ts";
import { badInput } from "./input.ts";
import type { ImportHoldoutOptions } from "./options.ts";
import type { FoundRule } from "./read-feed.ts";
import type { Corpus } from "./write-corpus.ts";

/** Runs the feed, for the only time, and writes it with its hits, the cases and their mutations. */
export async function writeCases(
  engine: Engine,
  draft: DraftFolder,
  { definition, ids, malicious, feed }: Corpus & { feed: readonly FoundRule[] },
  options: ImportHoldoutOptions & { id: string },
): Promise<Omit<HoldoutImported, "dataset">> {
  await draft.write(FEED_FILE, `${JSON.stringify(FeedFile.parse({ rules: feed }), null, 2)}\n`);
  const snapshot = draft.snapshot();
  const evidenceFiles = findEvidenceFiles(snapshot, ENVIRONMENT, definition, []);
  const place = { name: ENVIRONMENT, definition, evidenceFiles };
  const usual = conditionsOf(place);
  const scope = scopeOf(snapshot, place, await engine.open(snapshot, usual));

  const hunted = await huntFeed(scope, feed, ids, options);
  const { cases, skipped } = await holdOut(scope, hunted, (id) => malicious.has(id), options);
  if (cases.length === 0) {
    const problem = { path: options.feed, message: "no rule to hold out has a true positive" };
    throw badInput([problem], "Check the labels, and the classes that --tp names.");
  }
  await draft.writeLines(
    "cases/holdout.jsonl",
    cases.map(({ content }) => content),
  );

  const rules = new Map<string, RuleHits>(
    hunted.map(({ id, hits }) => [id, { rule: id, hits, mutations: [] }]),
  );
  const all = cases.flatMap(({ mutations }) => mutations);
  const replaced = unique(all.map(({ original }) => original));
  if (all.length > 0) {
    await draft.writeLines(
      MUTATIONS_FILE,
      all.map(({ event }) => event),
    );
    const conditions = withMutations(
      usual,
      scope.table,
      `${ENVIRONMENT}/${MUTATIONS_FILE}`,
      replaced,
    );
    const mutated = { ...scope, view: await engine.open(draft.snapshot(), conditions) };
    for (const { rule, mutations: made } of cases) {
      options.onProgress?.(`Trying ${rule.id} on mutated attacks`);
      const mutations = made.map(({ id }) => id);
      const mutationsCaught = rule.wasRun ? await caughtAmong(mutated, rule, mutations) : undefined;
      rules.set(rule.id, { rule: rule.id, hits: rule.hits, mutations, mutationsCaught });
    }
  }
  const evidence = evidenceKey(snapshot, ENVIRONMENT);
  const stored: FeedHitsFile = { version: 1, evidence, replaced, rules: [...rules.values()] };
  await draft.writeLines(FEED_HITS_FILE, [stored]);
  return {
    imported: cases.length,
    skipped: skipped.length,
    rules: feed.length,
    events: ids.size,
    mutations: all.length,
    notes: skipped.map(
      ({ id }) => `${id} has no true positive, so it is in the feed but is no case.`,
    ),
  };
}
