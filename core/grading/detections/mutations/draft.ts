import {
  MutationKind,
  Mutations,
  type ExecutedCriterion,
} from "../../../../schemas/criteria/detection.ts";
import { withChanges } from "../../../dataset/integrity/snapshot.ts";
import { groupBy } from "../../../base/system/collections.ts";
import { readAnswer } from "../answer.ts";
import type { Event } from "../event-id.ts";
import { execute } from "../execute.ts";
import { mutationFolder } from "../hidden-files.ts";
import { badTruth } from "../hidden-rows.ts";
import { leavesOf } from "../leaves.ts";
import { sortHits } from "../score.ts";
import { caseProblem, type Trial } from "../trial.ts";
import { catches, openVariation } from "../variations.ts";
import { withFreshIds } from "./fresh-ids.ts";
import { mutateEvents } from "./mutate-events.ts";
import { seededRandom } from "./random.ts";

export interface Draft {
  kind: MutationKind;
  attack: string | undefined;
  /** Relative to the dataset's folder. */
  file: string;
  text: string;
}

export interface Drafts {
  kept: Draft[];
  missedByReference: Draft[];
}

/** The kinds take turns, each starting at another attack, so that a few files cover both. */
export async function draftMutations(trial: Trial, seed: string): Promise<Drafts> {
  const { criterion, environment, placed, targets } = trial;
  const settings = settingsOf(criterion);
  requireNamedFields(trial, settings);
  const reference = await referenceOf(trial);
  const attacks = [...groupBy(reference.known(targets), ({ attack }) => attack).values()];
  const kinds = MutationKind.options.filter((kind) => settings.kinds?.includes(kind) ?? true);
  const folder = `${environment.name}/${mutationFolder(placed, criterion)}`;
  const drafts: Drafts = { kept: [], missedByReference: [] };

  for (const turn of attacks.keys()) {
    for (const [position, kind] of kinds.entries()) {
      if (drafts.kept.length === settings.count) return drafts;
      const chosen = attacks[(turn + position) % attacks.length] ?? [];
      const random = seededRandom(seed, placed.caseId, criterion.id, kind, String(turn));
      const original = chosen.map(({ event }) => event);
      const events = mutateEvents(original, kind, settings, random);
      if (!events) continue;
      const draft = {
        kind,
        attack: chosen[0]?.attack,
        file: `${folder}/${kind}-${turn + 1}.ndjson`,
        text: jsonLines(await withFreshIds(trial, events, random)),
      };
      drafts[(await reference.catches(draft)) ? "kept" : "missedByReference"].push(draft);
    }
  }
  return drafts;
}

function settingsOf({ mutations }: ExecutedCriterion): Mutations {
  return typeof mutations === "boolean" ? Mutations.parse({}) : mutations;
}

function requireNamedFields(trial: Trial, { fields }: Mutations): void {
  const present = leavesOf(trial.targets.map(({ event }) => event)).map(({ field }) => field);
  const absent = Object.values(fields)
    .flat()
    .find((field) => !present.includes(field));
  if (absent === undefined) return;
  throw badTruth(caseProblem(trial, `\`mutations\` names ${absent}, which its attack lacks`));
}

function jsonLines(events: readonly Event[]): string {
  return events.map((event) => `${JSON.stringify(event)}\n`).join("");
}

interface Reference {
  /** Without the attacks that it misses even unchanged. */
  known(targets: Trial["targets"]): Trial["targets"];
  catches(draft: Draft): Promise<boolean>;
}

async function referenceOf(trial: Trial): Promise<Reference> {
  const { reference } = trial.criterion;
  if (reference === undefined) return { known: (all) => all, catches: () => Promise.resolve(true) };
  const answer = readAnswer(trial, reference);
  if (!answer) throw badTruth(caseProblem(trial, "`reference` holds no rule"));
  const execution = await execute(trial.scope, answer);
  if (!execution.ok) {
    throw badTruth(caseProblem(trial, `\`reference\` cannot be used: ${execution.message}`));
  }
  const { wanted, benign, unknown } = sortHits(trial, execution.hits);
  if (wanted.length === 0) throw badTruth(caseProblem(trial, "`reference` misses its attack"));

  const caught = trial.targets.filter(({ id }) => execution.hits.has(id));
  return {
    known: (all) => all.filter((one) => caught.some(({ attack }) => attack === one.attack)),
    async catches(draft) {
      const variation = await openVariation(withDraft(trial, draft), draft.file);
      return catches(trial, variation, answer, benign.length + unknown.length);
    },
  };
}

/** The trial as it would be if the draft were written. */
function withDraft(trial: Trial, { file, text }: Draft): Trial {
  const snapshot = withChanges(trial.snapshot, ".", new Map([[file, text]]));
  return { ...trial, isDraft: true, snapshot };
}
