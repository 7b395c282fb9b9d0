import {
  MutationKind,
  Mutations,
  type ExecutedCriterion,
} from "../../../../schemas/criteria/detection.ts";
import { withChanges } from "../../../dataset/integrity.ts";
import { groupBy } from "../../../base/values.ts";
import { caseProblem, readAnswer, type DetectionSetup } from "../setup.ts";
import { idOf, type Event } from "../event-id.ts";
import { findingsOf } from "../findings.ts";
import { mutationFolder } from "../hidden-files.ts";
import { badTruth } from "../hidden-rows.ts";
import { leavesOf } from "../leaves.ts";
import { huntOf } from "../score.ts";
import { openVariation, tryVariation } from "../variations.ts";
import { eventsWithIds } from "../event-scope.ts";
import { mutateEvents } from "./mutate-events.ts";
import { seededRandom, type Random } from "./random.ts";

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
export async function draftMutations(setup: DetectionSetup, seed: string): Promise<Drafts> {
  const { criterion, environment, placed, targets } = setup;
  const settings = settingsOf(criterion);
  requireNamedFields(setup, settings);
  const reference = await referenceOf(setup);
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
        text: jsonLines(await withFreshIds(setup, events, random)),
      };
      drafts[(await reference.catches(draft)) ? "kept" : "missedByReference"].push(draft);
    }
  }
  return drafts;
}

function settingsOf({ mutations }: ExecutedCriterion): Mutations {
  return typeof mutations === "boolean" ? Mutations.parse({}) : mutations;
}

function requireNamedFields(setup: DetectionSetup, { fields }: Mutations): void {
  const present = leavesOf(setup.targets.map(({ event }) => event)).map(({ field }) => field);
  const absent = Object.values(fields)
    .flat()
    .find((field) => !present.includes(field));
  if (absent === undefined) return;
  throw badTruth(caseProblem(setup, `\`mutations\` names ${absent}, which its attack lacks`));
}

function jsonLines(events: readonly Event[]): string {
  return events.map((event) => `${JSON.stringify(event)}\n`).join("");
}

interface Reference {
  /** Without the attacks that it misses even unchanged. */
  known(targets: DetectionSetup["targets"]): DetectionSetup["targets"];
  catches(draft: Draft): Promise<boolean>;
}

async function referenceOf(setup: DetectionSetup): Promise<Reference> {
  const { reference } = setup.criterion;
  if (reference === undefined) return { known: (all) => all, catches: () => Promise.resolve(true) };
  const answer = readAnswer(setup, reference);
  if (!answer) throw badTruth(caseProblem(setup, "`reference` holds no rule"));
  const findings = await findingsOf(huntOf(setup), answer);
  if (!findings.ok) {
    throw badTruth(caseProblem(setup, `\`reference\` cannot be used: ${findings.message}`));
  }
  const { benign, unknown, doubt } = findings;
  const caught = setup.targets.filter(({ id }) => findings.caught.has(id));
  if (caught.length === 0) {
    const fault = doubt === undefined ? "misses its attack" : `cannot be used: ${doubt}`;
    throw badTruth(caseProblem(setup, `\`reference\` ${fault}`));
  }

  return {
    known: (all) => all.filter((one) => caught.some(({ attack }) => attack === one.attack)),
    async catches(draft) {
      const variation = await openVariation(withDraft(setup, draft), draft.file);
      const noise = benign.length + unknown.length;
      return (await tryVariation(setup, variation, answer, noise)) === "caught";
    },
  };
}

/** The setup as it would be if the draft were written. */
function withDraft(setup: DetectionSetup, { file, text }: Draft): DetectionSetup {
  const snapshot = withChanges(setup.snapshot, ".", new Map([[file, text]]));
  return { ...setup, isDraft: true, snapshot };
}

const ATTEMPTS_IN_SHAPE = 8;

/** The events under ids that no other has, in the look and order of the old ones where they can be. */
async function withFreshIds(
  { scope, labels }: DetectionSetup,
  events: readonly Event[],
  random: Random,
): Promise<Event[]> {
  const { idFields } = scope.table;
  const isCounter = (field: string): boolean => events.every((event) => isWhole(event[field]));
  const field = idFields.findLast(isCounter) ?? idFields.at(-1) ?? "";

  for (let attempt = 1; ; attempt++) {
    const step = random.between(1, 4 ** Math.min(attempt + 1, 20));
    const suffix = attempt > ATTEMPTS_IN_SHAPE ? `-${step}` : "";
    const renew = (old: Event[string] = null): string | number => {
      if (typeof old === "number") return old + step;
      const text = typeof old === "string" ? old : "";
      return isWhole(text) ? String(BigInt(text) + BigInt(step)) : scramble(text, random) + suffix;
    };
    const renewed = events.map((event) => ({ ...event, [field]: renew(event[field]) }));
    const ids = renewed.map((event) => idOf(event, idFields) ?? "");
    if (new Set(ids).size < ids.length || ids.some((id) => labels.byId.has(id))) continue;
    if ((await eventsWithIds(scope, ids)).size === 0) return renewed;
  }
}

function isWhole(value: unknown): boolean {
  return typeof value === "number" || (typeof value === "string" && /^\d+$/.test(value));
}

function scramble(id: string, random: Random): string {
  return id.replace(/\d/g, () => String(random.between(0, 9)));
}
