import { looseWarnings, withoutRemedy } from "../../../core/audit/disputes.ts";
import {
  changesSinceCertificate,
  describeSample,
  diffWithin,
  type Situation,
} from "../../../core/pipeline/certifying.ts";
import { environmentNamed, type Environment } from "../../../core/dataset/cases.ts";
import { summariseFingerprint } from "../../../core/dataset/wording.ts";
import { describeReply } from "../../../core/grading/wording.ts";
import { certificatesOf } from "../../../core/base/records.ts";
import type { Workspace } from "../../../core/base/workspace.ts";
import type { Sample } from "../../../schemas/audit.ts";
import type { CertificateView, SampledCase } from "../../../schemas/console/checkpoints.ts";
import type { TruthDescription } from "../../../schemas/description.ts";
import { Gate } from "../../../schemas/statement.ts";
import { commonView } from "./common-view.ts";

/** The draft is only read, so it passes over every gate in order to list those that are unmet. */
const OVER_ALL_GATES = {
  kind: "certificate",
  waive: Gate.options,
  reason: "Not yet given.",
} as const;

export async function certificateView(
  workspace: Workspace,
  situation: Situation,
  name: string,
): Promise<CertificateView> {
  const { dataset, standing, statements, terms } = situation;
  const environment = environmentNamed(dataset, name);
  const {
    state,
    briefs = [],
    unmetGates = [],
  } = standing.environments.find((it) => it.name === name) ?? {};
  const { common, review } = await commonView(workspace, situation, {
    ...OVER_ALL_GATES,
    environment: name,
  });
  const drafted = review?.kind === "certificate" ? review : undefined;
  const certificates = certificatesOf(statements, environment, terms);
  const claimed =
    (state === "certified" ? certificates.at(-1) : undefined) ?? drafted?.draft.predicate;
  const changes = drafted?.changes ?? (await changesSinceCertificate(workspace, situation, name));
  const { panel, sample, sanity } = situation.audits.get(name)?.audit ?? {};
  return {
    ...common,
    subject: environment.hash,
    signedBy: certificates.map(({ signer }) => signer),
    isSigned: state === "certified",
    isPassed: state === "certified",
    environment: name,
    signersNeeded: standing.plan.signers,
    unmetGates: state === "certified" ? [] : unmetGates,
    waivers: certificates.flatMap(({ signer, waivers }) =>
      waivers.map((it) => ({ ...it, signer })),
    ),
    // A warning may name every case, and the page lists none.
    warnings: looseWarnings(dataset.plan.gates, environment.cases, sanity).map(
      ({ cases, ...warning }) => withoutRemedy(warning),
    ),
    waitingBriefs: briefs
      .filter((it) => it.state === "waiting")
      .map((it) => ({ case: it.case, reason: it.reason ?? "" })),
    changes:
      changes.kind === "known" ? { ...changes, diff: diffWithin(changes.diff, name) } : changes,
    audit: claimed
      ? {
          coverage: claimed.coverage,
          fingerprint: claimed.fingerprint && summariseFingerprint(name, claimed.fingerprint),
          independentVotes: panel?.independentVotes ?? null,
          judge: claimed.judge,
          council: claimed.council,
          wrongTruths: claimed.wrongTruths,
          resolutions: claimed.resolutions.map(({ evidence, ...resolution }) => resolution),
          sample: sample
            ? sampledCases(
                sample,
                environment,
                await describeSample(workspace, situation.dataset, sample),
              )
            : [],
        }
      : null,
  };
}

function sampledCases(
  { undisputed, passes }: Sample,
  { cases }: Environment,
  truths: ReadonlyMap<string, TruthDescription>,
): SampledCase[] {
  function describe(id: string): SampledCase {
    const task = cases.find(({ caseId }) => caseId === id)?.content.task.input ?? "";
    const described = truths.get(id);
    return { case: id, task, truth: described?.criteria.map(({ text }) => text) ?? [], described };
  }
  return [
    ...undisputed.map(describe),
    ...passes.map(({ case: id, run, variant, reply }) => ({
      ...describe(id),
      pass: { run, variant, reply, described: describeReply(reply) },
    })),
  ];
}
