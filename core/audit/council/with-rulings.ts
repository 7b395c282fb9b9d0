import type { Audit, Finding } from "../../../schemas/audit.ts";
import { Opinion, type Absence, type Ruling } from "../../../schemas/council.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import {
  casesById,
  drafterFamiliesOf,
  type Dataset,
  type Environment,
  type PlacedCase,
} from "../../dataset/cases.ts";
import { modelIdentity, type Model } from "../../running/models.ts";
import { newestAudit } from "../../base/records.ts";
import type { Workspace } from "../../base/workspace.ts";
import { groupBy, unique } from "../../base/values.ts";
import { contentKey } from "../../base/data.ts";
import { councilOf, familyKey, FEWEST_SEATS, isFrom, nameOf, type SeatName } from "./seats.ts";

/** By case, the seats that were asked just now and gave no opinion. */
export type Absences = ReadonlyMap<string, Absence[]>;

/**
 * The audit with all that the council has said on its findings: in the store, or, as in a clone,
 * in the previous audit. No model is called.
 */
export async function withRulings(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
  audit: Audit,
  absences: Absences = new Map(),
): Promise<Audit> {
  const council = await councilOf(workspace, dataset.plan);
  if (council.kind === "declined") return audit;
  const previous = await newestAudit(workspace, dataset.name, environment.name);
  if (council.kind === "lacking" && !previous?.council) return audit;

  const store = await workspace.store();
  const cases = casesById(environment);
  const earlier = new Map(previous?.findings.map((it) => [it.case, it.council]));

  async function rulingOn(finding: Finding, question: Hash): Promise<Ruling | undefined> {
    const before = [finding.council, earlier.get(finding.case)].find(
      (ruling) => ruling?.question === question,
    );
    if (council.kind !== "ready") return before;
    const absent = [...(absences.get(finding.case) ?? []), ...(before?.missing ?? [])];
    const opinions: Opinion[] = [];
    const missing: Absence[] = [];
    for (const seat of council.seats) {
      const stored = Opinion.safeParse(await store.councilNote(opinionKey(question, seat))).data;
      const opinion = stored ?? before?.opinions.find(isFrom(seat));
      if (opinion) opinions.push(opinion);
      else missing.push(absent.find(isFrom(seat)) ?? notAsked(seat));
    }
    if (opinions.length + absent.length === 0) return undefined;
    return { ...rule(opinions, missing, drafterFamiliesOf(environment, finding.case)), question };
  }

  const findings: Finding[] = [];
  for (const finding of audit.findings) {
    const placed = cases.get(finding.case);
    const ruling = placed && (await rulingOn(finding, questionKey(finding, placed)));
    findings.push({ ...finding, council: ruling });
  }
  const seats = council.kind === "ready" ? council.seats.map(nameOf) : previous?.council?.seats;
  const rulings = findings.filter((it) => it.council?.missing.length === 0).length;
  return { ...audit, council: { seats: seats ?? [], rulings }, findings };
}

function notAsked(seat: Model): Absence {
  return { ...nameOf(seat), reason: "It has not been asked yet." };
}

/** No majority overrules a seat that has evidence, and nobody speaks for one that is missing. */
export function rule(
  opinions: Opinion[],
  missing: Absence[],
  drafterFamilies: readonly string[],
): Ruling {
  const verdict: Verdict =
    missing.length > 0
      ? { outcome: "incomplete", summary: `There is no opinion from ${names(missing)}.` }
      : weigh(
          opinions.filter(({ carriesWeight }) => carriesWeight),
          drafterFamilies.map(familyKey),
        );
  return { ...verdict, opinions, missing };
}

type Verdict = Omit<Ruling, "opinions" | "missing">;

function weigh(weighty: readonly Opinion[], drafters: readonly string[]): Verdict {
  const [first] = weighty;
  if (!first) return { outcome: "unsupported", summary: "No opinion carries weight." };

  const byFinding = [...groupBy(weighty, ({ finding }) => finding)];
  if (byFinding.length > 1) {
    const sides = byFinding.map(([finding, alike]) => `${finding} (${names(alike)})`);
    return { outcome: "split", summary: `The seats differ: ${sides.join(" against ")}.` };
  }
  const found = `${first.finding} (${names(weighty)})`;
  const edits = weighty.flatMap(({ edit }) => edit ?? []);
  if (unique(edits.map((edit) => contentKey("opinion", edit))).length > 1) {
    return { outcome: "split", summary: `The seats find ${found}, but propose different edits.` };
  }
  if (weighty.every(({ family }) => drafters.includes(familyKey(family)))) {
    return { outcome: "unsupported", summary: `Only the drafter's side finds ${found}.` };
  }
  if (weighty.length < FEWEST_SEATS) {
    return { outcome: "unsupported", summary: `Only one seat has evidence, for ${found}.` };
  }
  return {
    outcome: "agreed",
    summary: `Every seat with evidence finds ${found}.`,
    finding: first.finding,
    ...(edits.length === weighty.length && { edit: first.edit }),
  };
}

function names(seats: readonly SeatName[]): string {
  return seats.map(({ family }) => family).join(", ");
}

/** Raise it when the prompts or the checks change so much that stored opinions should not count. */
const PROTOCOL_VERSION = 1;

/** Names what is disputed. More runs that give the same answers raise no new question. */
export function questionKey({ caseHash, answers }: Finding, { taskHash }: PlacedCase): Hash {
  const given = answers.map((it) => JSON.stringify([it.criterion, it.answer, it.accepted]));
  return contentKey("opinion", { caseHash, taskHash, answers: unique(given).sort() });
}

export function opinionKey(question: Hash, seat: Model): Hash {
  return contentKey("opinion", { question, seat: modelIdentity(seat), protocol: PROTOCOL_VERSION });
}

/** A blind answer depends on the task alone, so it outlives an edit to the truth. */
export function blindKey({ taskHash }: PlacedCase, seat: Model): Hash {
  return contentKey("opinion", { taskHash, seat: modelIdentity(seat), protocol: PROTOCOL_VERSION });
}
