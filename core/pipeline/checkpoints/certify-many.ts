// Certificates for many environments, which a person reads and confirms at once.
import type { Sample } from "../../../schemas/audit.ts";
import type { Remedy } from "../../../schemas/error.ts";
import { sha256 } from "../../base/data.ts";
import { GroundsealError } from "../../base/errors.ts";
import { plural, unique, uniqueByValue } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { environmentNamed } from "../../dataset/cases.ts";
import { checkExpected } from "../../dataset/integrity.ts";
import { draftCertificate, type CertificateRequest } from "./certificate.ts";
import { requirePlanApproval, type Situation } from "./claims.ts";
import { changesSinceCertificate, type Review } from "./review.ts";

const SAMPLE_SIZE = 10;
const REFUSALS_SHOWN = 8;

export type CertificateReview = Extract<Review, { kind: "certificate" }>;
export type CertificateReviews = readonly [CertificateReview, ...CertificateReview[]];

export interface CertificatesRequest extends Omit<CertificateRequest, "environment"> {
  /** By default, all that still need a certificate. */
  environments?: readonly string[];
  /** Refuse unless this is the dataset's hash. */
  expect?: string;
}

/** Of the environments that are asked for, those that this signer has yet to certify. */
export function awaitingCertificate(
  situation: Situation,
  { environments, expect }: CertificatesRequest,
  signer: string,
): string[] {
  const { dataset, standing } = situation;
  for (const name of environments ?? []) environmentNamed(dataset, name);
  checkExpected(dataset.name, expect, [standing.hash]);
  requirePlanApproval(situation);
  return standing.environments
    .filter(({ name, state }) => environments?.includes(name) ?? state !== "certified")
    .filter(({ certifiedBy }) => !certifiedBy.includes(signer))
    .map(({ name }) => name);
}

/** Refuses them all if one cannot be certified. Changes nothing. */
export async function prepareCertificates(
  workspace: Workspace,
  situation: Situation,
  environments: readonly string[],
  { waive, reason }: CertificatesRequest,
): Promise<CertificateReview[]> {
  const reviews: CertificateReview[] = [];
  const refusals: GroundsealError[] = [];
  for (const environment of environments) {
    try {
      const draft = draftCertificate(situation, { environment, waive, reason });
      const changes = await changesSinceCertificate(workspace, situation, environment);
      reviews.push({ kind: "certificate", situation, draft, changes });
    } catch (error) {
      if (!(error instanceof GroundsealError) || error.code === "usage") throw error;
      refusals.push(error);
    }
  }
  const [first] = refusals;
  if (!first) return reviews;
  const summary = `${refusals.length} of ${plural(environments.length, "environment")} cannot be certified, so none was.`;
  const shown = refusals.slice(0, REFUSALS_SHOWN).map(({ message }) => message);
  if (refusals.length > shown.length) shown.push(`… and ${refusals.length - shown.length} more`);
  throw new GroundsealError(
    first.code,
    [summary, ...shown].join("\n"),
    sharedRemedies(refusals),
    refusals.flatMap(({ problems }) => problems),
  );
}

/** Each step once, with one waiver for all the gates. */
function sharedRemedies(refusals: readonly GroundsealError[]): Remedy[] {
  const all = refusals.flatMap(({ remedies, hint }) => remedies ?? hint);
  const gatesOf = (it: Remedy): string[] =>
    typeof it !== "string" && it.kind === "waive" ? it.gates : [];
  const gates = unique(all.flatMap(gatesOf));
  const steps = all.filter((it) => gatesOf(it).length === 0);
  return [
    ...uniqueByValue(steps),
    ...(gates.length > 0 ? [{ kind: "waive", gates } as const] : []),
  ];
}

/** Drawn from the environments' own samples by the dataset's hash, so that nobody picks it. */
export function sampleAcross(reviews: CertificateReviews): Sample {
  const { audits, standing } = reviews[0].situation;
  const samples = reviews.flatMap(
    ({ draft }) => audits.get(draft.predicate.environment)?.audit.sample ?? [],
  );
  const lotOf = (id: string): string => sha256(`${standing.hash} ${id}`);
  // Every environment has a turn before any has a second.
  const draw = <Item>(lists: Item[][], idOf: (item: Item) => string): Item[] =>
    lists
      .flatMap((list) => list.map((item, turn) => ({ item, turn, lot: lotOf(idOf(item)) })))
      .sort((left, right) => left.turn - right.turn || (left.lot < right.lot ? -1 : 1))
      .slice(0, SAMPLE_SIZE)
      .map(({ item }) => item);
  return {
    undisputed: draw(
      samples.map(({ undisputed }) => undisputed),
      (id) => id,
    ),
    passes: draw(
      samples.map(({ passes }) => passes),
      (pass) => pass.case,
    ),
  };
}
