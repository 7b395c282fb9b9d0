import {
  AnswerHitsFile,
  FeedFile,
  FeedHitsFile,
  type FeedRule,
  type RuleHits,
} from "../../../../schemas/holdout.ts";
import type { LabelMeaning } from "../../../../schemas/labels.ts";
import type { Environment } from "../../../dataset/cases.ts";
import type { EventId } from "../../detections/event-id.ts";
import type { Labels } from "../../detections/labels.ts";
import { labelsOf } from "../../detections/setup.ts";
import type { Snapshot } from "../../../dataset/integrity.ts";
import * as files from "./files.ts";
import { corpusTable } from "./files.ts";

export type Expert = FeedRule & RuleHits;

/** What all the cases of one corpus are measured against. */
export interface Truth {
  labels: Labels;
  classes: ReadonlyMap<string, LabelMeaning>;
  maliciousEvents: number;
  sigma: Environment["definition"]["sigma"];
  /** How many rules of the feed hit each event. */
  finders: ReadonlyMap<EventId, number>;
  replaced: readonly EventId[];
  /** By fingerprint. */
  answerHits: ReadonlyMap<string, EventId[]>;
  expert(id: string): Expert;
}

const truths = new WeakMap<Environment, Promise<Truth>>();

/** Read once for all the cases of an environment. No rule of the feed is run. */
export function truthOf(snapshot: Snapshot, environment: Environment): Promise<Truth> {
  const truth = truths.get(environment) ?? readTruth(snapshot, environment);
  truths.set(environment, truth);
  truth.catch(() => truths.delete(environment));
  return truth;
}

async function readTruth(snapshot: Snapshot, environment: Environment): Promise<Truth> {
  const hitsPath = `${environment.name}/${files.FEED_HITS_FILE}`;
  const { evidence, replaced, rules } = await files.readStored(snapshot, hitsPath, FeedHitsFile);
  if (evidence !== files.evidenceKey(snapshot, environment.name)) {
    throw files.damaged(snapshot, hitsPath, "was computed from another corpus or feed");
  }
  const feed = await files.readStored(snapshot, `${environment.name}/${files.FEED_FILE}`, FeedFile);
  const labels = await labelsOf(snapshot, environment, corpusTable(snapshot, environment));
  const labelled = [...labels.byId.values()];
  const classes = new Map(labelled.map(({ className, meaning }) => [className, meaning]));
  return {
    labels,
    classes: new Map([...classes].sort(([left], [right]) => (left < right ? -1 : 1))),
    maliciousEvents: labelled.filter(({ meaning }) => meaning === "malicious").length,
    finders: countFinders(rules),
    replaced,
    sigma: environment.definition.sigma,
    answerHits: await readAnswerHits(snapshot, environment.name),
    expert(id) {
      const written = feed.rules.find((rule) => rule.id === id);
      const found = rules.find(({ rule }) => rule === id);
      if (written && found) return { ...written, ...found };
      throw files.damaged(snapshot, hitsPath, `has no rule ${JSON.stringify(id)}`);
    },
  };
}

export function countFinders(rules: Iterable<Pick<RuleHits, "hits">>): Map<EventId, number> {
  const finders = new Map<EventId, number>();
  for (const { hits } of rules) for (const id of hits) finders.set(id, (finders.get(id) ?? 0) + 1);
  return finders;
}

export async function readAnswerHits(
  snapshot: Snapshot,
  environment: string,
): Promise<Map<string, EventId[]>> {
  const path = `${environment}/${files.ANSWER_HITS_FILE}`;
  if (!snapshot.files.has(path)) return new Map();
  return new Map(Object.entries((await files.readStored(snapshot, path, AnswerHitsFile)).hits));
}
