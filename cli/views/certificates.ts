import { looseWarnings, withoutRemedy } from "../../core/audit/disputes.ts";
import { shortHash } from "../../core/base/data.ts";
import { groupBy, plural } from "../../core/base/values.ts";
import { allCases, environmentNamed } from "../../core/dataset/cases.ts";
import {
  boundPercent,
  describeCertified,
  describeWrongTruths,
  gateName,
  remoteCaution,
  summariseFingerprint,
} from "../../core/dataset/wording.ts";
import {
  sampleAcross,
  type CertificateReview,
  type CertificateReviews,
} from "../../core/pipeline/certifying.ts";
import { importedCaution } from "../../core/results/reports.ts";
import type { Resolution } from "../../schemas/statement.ts";
import { firstFew, indent, lines, oneLine, paragraphs, table, type Lines } from "../layout.ts";
import { showSitting } from "./council.ts";
import { showChanges } from "./diff.ts";
import { showVotes } from "./disputes.ts";
import { showWaiting } from "./drafting.ts";
import { briefAction } from "./resolution.ts";
import { showSample, type Truths } from "./sample.ts";
import { showLooseChecks } from "./sanity.ts";

export function showCertificate(review: CertificateReview, truths: Truths): string {
  const { situation, draft } = review;
  const { dataset, environment, coverage, wrongTruths } = draft.predicate;
  const { panel, sample } = situation.audits.get(environment)?.audit ?? {};
  const families = plural(coverage.families.length, "family", "families");
  return paragraphs(
    lines(
      `The certificate of ${environment} in ${dataset}`,
      `  hash    ${draft.subject[0]?.digest.sha256 ?? ""}`,
      `  tested  ${plural(coverage.cases, "case")}, by ${plural(coverage.runs, "run")} of ${families}`,
      panel &&
        coverage.runs > 0 &&
        `  votes   ${showVotes(coverage.variants.length, panel.independentVotes)}`,
      ...terms(review).map((line) => line && indent(line)),
    ),
    lines(...describeCertified(wrongTruths)),
    ...cautions(review),
    sample && showSample(sample, environmentNamed(situation.dataset, environment).cases, truths),
    ...closingRemarks(review),
  );
}

/** All that each certificate would show alone, with one sample, and with what they share said once. */
export function showCertificates(reviews: CertificateReviews, truths: Truths = new Map()): string {
  const { dataset, standing } = reviews[0].situation;
  const heads = ["environment", "hash", "cases", "runs", "families", "votes", "wrong truths"];
  return paragraphs(
    lines(
      `${plural(reviews.length, "certificate")} in ${dataset.name}`,
      `  hash  ${standing.hash}`,
    ),
    indent(table([heads, ...reviews.map(rowOf)], [5, 6])),
    describeWrongTruths(standing.wrongTruths, "the whole dataset's truths"),
    showSample(sampleAcross(reviews), allCases(dataset), truths),
    ...sharedRemarks(reviews),
  );
}

export function questionOfAll(reviews: CertificateReviews, signer: string): string {
  const { dataset } = reviews[0].draft.predicate;
  return `Certify ${plural(reviews.length, "environment")} of ${dataset} as ${signer}?`;
}

function rowOf({ situation, draft }: CertificateReview): (string | number)[] {
  const { environment, coverage, wrongTruths } = draft.predicate;
  const votes = situation.audits.get(environment)?.audit.panel?.independentVotes;
  const bound = wrongTruths?.environment;
  return [
    environment,
    shortHash(draft.subject[0]?.digest.sha256 ?? ""),
    coverage.cases,
    coverage.runs,
    coverage.families.length,
    votes !== undefined && coverage.runs > 0 ? votes.toFixed(1) : "-",
    bound ? `at most ${boundPercent(bound)}` : "no bound",
  ];
}

function sharedRemarks(reviews: CertificateReviews): string[] {
  const remarks = reviews.flatMap((review) =>
    [...terms(review), ...cautions(review), ...closingRemarks(review)].flatMap((text) =>
      text ? { text, environment: review.draft.predicate.environment } : [],
    ),
  );
  const placed = [...groupBy(remarks, ({ text }) => text)].map(([text, same]) => {
    const names = same.map(({ environment }) => environment);
    return { text, place: names.length === reviews.length ? "each of them" : names.join(", ") };
  });
  return [...groupBy(placed, ({ place }) => place)].map(([place, said]) =>
    lines(`In ${place}:`, ...said.map(({ text }) => indent(text))),
  );
}

function terms({ draft }: CertificateReview): Lines {
  const { judge, council, waivers } = draft.predicate;
  return [
    judge && `judge   ${judge.name} ${judge.pin}`,
    council && `council ${showSitting(council)}`,
    ...waivers.map(
      ({ gate, detail, reason }) => `WAIVED  ${gateName(gate)} (${detail}): ${reason}`,
    ),
  ];
}

function cautions({ situation, draft }: CertificateReview): Lines {
  const { environment, coverage, fingerprint, resolutions } = draft.predicate;
  return [
    fingerprint && remoteCaution(summariseFingerprint(environment, fingerprint)),
    importedCaution(
      coverage.variants.filter(({ hash }) => hash === undefined).map(({ name }) => oneLine(name)),
    ),
    showWaiting(
      "NOT COVERED, since these briefs wait for a person",
      situation.standing.environments.filter(({ name }) => name === environment),
    ),
    resolutions.length > 0 &&
      `Resolutions:\n${indent(firstFew(resolutions.map(showResolution)).join("\n"))}`,
  ];
}

function closingRemarks({ situation, draft, changes }: CertificateReview): Lines {
  const { dataset, environment } = draft.predicate;
  const warnings = looseWarnings(
    situation.dataset.plan.gates,
    environmentNamed(situation.dataset, environment).cases,
    situation.audits.get(environment)?.audit.sanity,
  );
  const advice = `\`groundseal sanity ${dataset}\` says how to mend them.`;
  return [
    showChanges(changes, "certificate", environment),
    warnings.length > 0 && showLooseChecks(warnings.map(withoutRemedy), false, advice),
  ];
}

function showResolution(resolution: Resolution & { signer: string }): string {
  const { signer, reason } = resolution;
  return `${resolution.case}: ${briefAction(resolution)}, by ${signer}: ${oneLine(reason)}`;
}
