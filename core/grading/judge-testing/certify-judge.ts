import type { Agreement, JudgeCertified } from "../../../schemas/judge-test.ts";
import { GroundsealError } from "../../base/errors.ts";
import { checkExpected } from "../../dataset/integrity.ts";
import { signDraft, writeSignedFile, type Signer } from "../../base/records.ts";
import { sha256, shortHash } from "../../base/data.ts";
import { plural } from "../../base/values.ts";
import {
  judgePath,
  judgeRecordsPath,
  listDatasets,
  noSuchDataset,
  planPath,
  readWorkspaceFile,
  readYamlFile,
  type Workspace,
} from "../../base/workspace.ts";
import { loadJudge, type Judge } from "../judges/load.ts";
import { agreementOf } from "./agreement.ts";
import { trackRecordOf, type TrackRecord } from "./freshness.ts";
import { cleanTrialsFor } from "./upper-bound.ts";
import { JudgeLimits } from "../../../schemas/judge.ts";
import { Plan } from "../../../schemas/plan.ts";

interface PlannedLimits {
  limits: JudgeLimits;
  /** Whose plans they come from. With none, they are the defaults. */
  datasets: string[];
}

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

/** The limits of one dataset's plan, or the strictest of all the plans that use the judge. */
async function limitsFor(
  workspace: Workspace,
  judge: string,
  dataset?: string,
): Promise<PlannedLimits> {
  const users = new Map<string, JudgeLimits>();
  for (const name of dataset === undefined ? await listDatasets(workspace) : [dataset]) {
    const path = planPath(name);
    const bytes = await readWorkspaceFile(workspace, path);
    if (!bytes && name === dataset) throw await noSuchDataset(workspace, name);
    const planned = bytes && readYamlFile(path, bytes, Plan).judge;
    if (planned?.name === judge) users.set(name, planned);
    else if (name === dataset) {
      const hint = "Name it there under `judge`, or leave out --dataset.";
      throw new GroundsealError("usage", `${path} does not use the judge ${judge}.`, hint);
    }
  }
  const all = users.size > 0 ? [...users.values()] : [JudgeLimits.parse({})];
  const limits = {
    maxFalsePassRate: Math.min(...all.map(({ maxFalsePassRate }) => maxFalsePassRate)),
    minExamples: Math.max(...all.map(({ minExamples }) => minExamples)),
  };
  return { limits, datasets: [...users.keys()] };
}
