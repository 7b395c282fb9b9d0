import type { Agreement, JudgeCertified } from "../../../schemas/judge-test.ts";
import { GroundsealError } from "../../base/errors.ts";
import { checkExpected } from "../../dataset/integrity/verify.ts";
import { writeSignedFile } from "../../base/records/signed-file.ts";
import { signDraft, type Signer } from "../../base/records/signing.ts";
import { sha256, shortHash } from "../../base/system/hash.ts";
import { plural } from "../../base/system/text.ts";
import { judgePath, judgeRecordsPath } from "../../base/workspace/layout.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { loadJudge, type Judge } from "../judges/load.ts";
import { agreementOf } from "./agreement.ts";
import { trackRecordOf, type TrackRecord } from "./freshness.ts";
import { limitsFor, type PlannedLimits } from "./limits.ts";
import { cleanTrialsFor } from "./upper-bound.ts";

/** What a maintainer reads before signing. */
export interface JudgeReview extends PlannedLimits, Omit<TrackRecord, "fresh"> {
  judge: Judge;
  /** On the fresh examples. */
  agreement: Agreement;
}

export interface CertifyJudgeOptions {
  signer: Signer;
  /** Hold the judge to this dataset's plan. By default, to the strictest plan that uses it. */
  dataset?: string;
  /** Refuse unless this is the judge pin. */
  expect?: string;
  /** Gets what is about to be signed. If it throws, nothing is. */
  confirm?: (review: JudgeReview) => void | Promise<void>;
}

export async function certifyJudge(
  workspace: Workspace,
  name: string,
  { signer, dataset, expect, confirm }: CertifyJudgeOptions,
): Promise<JudgeCertified> {
  const judge = await loadJudge(workspace, name);
  checkExpected(`The judge ${name}`, expect, [judge.pin], judgePath(name));
  const { fresh, ...trackRecord } = await trackRecordOf(workspace, judge);
  const planned = await limitsFor(workspace, name, dataset);
  const review = { judge, agreement: agreementOf(fresh), ...trackRecord, ...planned };
  requireWithinLimits(review);
  await confirm?.(review);

  const claims = { judge: name, ...review.agreement, limits: review.limits };
  const predicate = { kind: "judge", ...claims, tests: review.tests };
  const signed = await signDraft(workspace, signer, {
    subject: [{ name: judgePath(name), digest: { sha256: judge.pin } }],
    predicate,
  });
  const record = judgeRecordsPath(name, `certificate-${shortHash(sha256(signed.text))}.json`);
  await writeSignedFile(workspace, record, signed);
  return { ...claims, pin: judge.pin, signer: signer.name, record };
}

export function describeSetAside({ setAside }: JudgeReview): string[] {
  const causes: [number, string][] = [
    [setAside.tuning, "used for tuning"],
    [setAside.modelLabelled, "model-labelled"],
    [setAside.relabelled, "labelled both ways"],
  ];
  return causes
    .filter(([count]) => count > 0)
    .map(([count, cause]) => `${plural(count, "example")} ${cause}`);
}

function requireWithinLimits(review: JudgeReview): void {
  const { judge, agreement, limits, datasets, tests } = review;
  const { examples, falsePasses, labelledFail, falsePassBound } = agreement;
  const percent = (share: number): string => `${(share * 100).toFixed(2)}%`;
  const unmet = [
    examples < limits.minExamples &&
      `It was tested on ${plural(examples, "fresh example")}, and needs ${limits.minExamples}.`,
    falsePassBound > limits.maxFalsePassRate &&
      `It passed ${falsePasses} of ${labelledFail} labelled fail, so its false-pass rate may be ` +
        `${percent(falsePassBound)}. The limit is ${percent(limits.maxFalsePassRate)}.`,
  ].filter((line) => line !== false);
  if (unmet.length === 0) return;

  const source =
    datasets.length > 0 ? `the limits of ${datasets.join(", ")}` : "the default limits";
  const details = [
    ...(tests.length === 0 ? ["This pin was never tested. Saved verdicts do not count."] : unmet),
    ...describeSetAside(review).map((cause) => `Not counted: ${cause}.`),
  ];
  throw new GroundsealError(
    "gates-unmet",
    [`The judge ${judge.name} does not meet ${source}.`, ...details].join("\n  "),
    `Test it on new examples with \`groundseal judge test ${judge.name} FILE\`. Even with no false ` +
      `pass it takes ${limits.minExamples}, and ${cleanTrialsFor(limits.maxFalsePassRate)} labelled fail.`,
  );
}
