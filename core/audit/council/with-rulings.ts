import type { Audit, Finding } from "../../../schemas/audit.ts";
import { Opinion, type Absence, type Ruling } from "../../../schemas/council.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import type { Dataset, Environment } from "../../dataset/loading/dataset.ts";
import { drafterFamiliesOf } from "../../dataset/loading/provenance.ts";
import type { Model } from "../../running/models/model.ts";
import { newestAudit } from "../../base/records/audits.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { opinionKey, questionKey } from "./keys.ts";
import { rule } from "./ruling.ts";
import { councilOf, isFrom, nameOf } from "./seats.ts";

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
  const cases = new Map(environment.cases.map((placed) => [placed.caseId, placed]));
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
