import { UNRESOLVED_STATES } from "../../../schemas/dispute.ts";
import { Fingerprint } from "../../../schemas/fingerprint.ts";
import type { Gate, UnmetGate } from "../../../schemas/statement.ts";
import { disputesOf } from "../../audit/disputes.ts";
import { caseHash, environmentNamed, requireValid, type Environment } from "../../dataset/cases.ts";
import { isPending } from "../../audit/drafting.ts";
import { GroundsealError } from "../../base/errors.ts";
import { spotCheckRecords, wrongTruthsOf } from "../../dataset/sampling.ts";
import { FINGERPRINT_CAVEAT } from "../../dataset/wording.ts";
import {
  rejectionsOf,
  resolutionsByCase,
  resolutionsLeadingTo,
  type RecordedAudit,
  type SignedResolution,
} from "../../base/records.ts";
import { classesGate, unmetGates } from "../standing/gates.ts";
import { wrongTruthsGate } from "../standing/spot-checks.ts";
import { plural } from "../../base/values.ts";
import { datasetPath } from "../../base/workspace.ts";
import {
  judgeOf,
  outOfOrder,
  placeOf,
  remediesFor,
  requirePlanApproval,
  subjectOf,
  type DraftOf,
  type Situation,
} from "./claims.ts";

export interface CertificateRequest {
  environment: string;
  /** Gates to sign over if they are unmet. Needs a reason. */
  waive?: readonly Gate[];
  reason?: string;
}

/** Checkpoint 2. */
export function draftCertificate(
  situation: Situation,
  { environment: name, waive = [], reason = "" }: CertificateRequest,
): DraftOf<"certificate"> {
  const { dataset, standing, statements, survey } = situation;
  if (waive.length > 0 && reason.trim() === "") {
    throw new GroundsealError("usage", "A waiver needs a reason.", [
      { kind: "give", input: "reason" },
    ]);
  }
  const environment = environmentNamed(dataset, name);
  const approval = requirePlanApproval(situation);
  requireDrafted(situation, environment);
  const audit = requireAudit(situation, environment);
  requireValid([environment]);

  const disputes = disputesOf(audit, statements, dataset.plan, UNRESOLVED_STATES);
  const unmet = unmetGates(
    dataset.plan,
    audit,
    disputes,
    situation.council,
    standing.conflicts,
  ).concat(
    classesGate(dataset, statements),
    wrongTruthsGate(survey, dataset.plan.gates.wrongTruths, name),
  );
  const blocking = unmet.filter(({ gate }) => !waive.includes(gate));
  if (blocking.length > 0) throw gatesError(dataset.name, name, blocking, unmet);

  const resolutions = resolutionsInForce(situation, environment);
  const followed = [
    approval,
    ...resolutions.map(({ statement }) => ({ id: statement })),
    ...rejectionsOf(statements, "certify", environment.hash),
    ...spotCheckRecords(statements),
  ];
  return {
    subject: [subjectOf(datasetPath(dataset.name, name), environment.hash)],
    predicate: {
      kind: "certificate",
      checkpoint: "certify",
      ...placeOf(situation, followed),
      environment: name,
      datasetHash: standing.hash,
      plan: standing.plan.hash,
      terms: situation.terms,
      judge: judgeOf(situation),
      audit: audit.id,
      coverage: audit.coverage,
      fingerprint: environment.fingerprint && {
        ...Fingerprint.parse(environment.fingerprint),
        caveat: FINGERPRINT_CAVEAT,
      },
      council: audit.council ?? { seats: [], rulings: 0 },
      resolutions: resolutions.map(({ statement, ...resolution }) => resolution),
      waivers: unmet.map((gate) => ({ ...gate, reason })),
      waivedCases: disputes.map((dispute) => dispute.case),
      wrongTruths:
        survey && standing.wrongTruths
          ? { environment: wrongTruthsOf(survey, name), dataset: standing.wrongTruths }
          : undefined,
    },
  };
}

/** A brief that waits holds up no certificate, unless there is no case besides. */
function requireDrafted(situation: Situation, { name, cases }: Environment): void {
  const { briefs = [] } = situation.standing.environments.find((it) => it.name === name) ?? {};
  const pending = briefs.filter(isPending).length;
  if (pending > 0) throw tooEarly(situation, name, `has ${plural(pending, "brief")} to draft.`);
  if (cases.length > 0 || briefs.length === 0) return;
  const reasons = briefs.map(
    (brief) => `\n  ${brief.case}: ${brief.reason ?? "its case was removed"}`,
  );
  throw tooEarly(situation, name, `has no case. Its briefs wait for a person:${reasons.join("")}`);
}

/** People sign what was audited: these bytes, against all the runs that there are. */
function requireAudit(situation: Situation, { name }: Environment): RecordedAudit {
  const found = situation.audits.get(name);
  if (found?.coversAllRuns) return found.audit;
  const missing = situation.missingVerdicts.get(name) ?? 0;
  if (missing > 0)
    throw tooEarly(situation, name, `lacks ${plural(missing, "verdict")} of its judge.`);
  throw tooEarly(
    situation,
    name,
    found
      ? "has runs or verdicts that its audit has not seen."
      : "has not been audited as it is now: its files, the plan's terms or the judge are newer than any audit.",
  );
}

function tooEarly(situation: Situation, environment: string, why: string): GroundsealError {
  return outOfOrder(`${environment} ${why}`, ...remediesFor(situation, environment));
}

function resolutionsInForce(
  { statements }: Situation,
  environment: Environment,
): SignedResolution[] {
  const histories = resolutionsByCase(statements);
  const decided = environment.cases.filter(({ caseId }) => histories.has(caseId));
  const cases = new Map(decided.map(({ caseId, content }) => [caseId, content]));
  return [...histories].flatMap(([caseId, history]) => {
    const content = cases.get(caseId);
    return content
      ? resolutionsLeadingTo(history, caseHash(content))
      : resolutionsLeadingTo(history, null).filter((it) => it.environment === environment.name);
  });
}

function gatesError(
  dataset: string,
  environment: string,
  blocking: UnmetGate[],
  unmet: UnmetGate[],
): GroundsealError {
  const rows = blocking.map(({ gate, detail }) => `  ${gate.padEnd(8)}  ${detail}`);
  return new GroundsealError(
    "gates-unmet",
    [`${environment} does not meet the plan's gates.`, ...rows].join("\n"),
    [
      { kind: "status", dataset },
      { kind: "waive", gates: unmet.map(({ gate }) => gate) },
    ],
    blocking.map(({ gate, detail }) => ({
      path: datasetPath(dataset, environment),
      code: gate,
      message: detail,
    })),
  );
}
