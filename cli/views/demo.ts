// What the demo says at each step: in a few lines, or all that the step's own command prints.
import { shortHash } from "../../core/base/data.ts";
import { plural, sum } from "../../core/base/values.ts";
import { allCases } from "../../core/dataset/cases.ts";
import { gateName } from "../../core/dataset/wording.ts";
import type {
  CertificateReview,
  CertificateReviews,
  Review,
} from "../../core/pipeline/certifying.ts";
import { truthNotes } from "../../core/results/charts.ts";
import type { DisputeList, ListedDispute } from "../../schemas/dispute.ts";
import type { Report } from "../../schemas/report.ts";
import type { ResolutionPreview } from "../../schemas/resolving.ts";
import { indent, lines, oneLine, table } from "../layout.ts";
import { showCertificates } from "./certificates.ts";
import { showDisputes } from "./disputes.ts";
import { flipTable } from "./flips.ts";
import { leaderboard, showReport } from "./report.ts";
import { showResolution } from "./resolution.ts";
import { showPreview } from "./resolving.ts";
import { showReview } from "./review.ts";

export interface DemoViews {
  review: (review: Review) => string;
  certificates: (reviews: CertificateReviews) => string;
  disputes: (list: DisputeList) => string;
  correction: (preview: ResolutionPreview) => string;
  report: (report: Report) => string;
}

export const IN_FULL: DemoViews = {
  review: showReview,
  certificates: showCertificates,
  disputes: (list) => showDisputes(list, {}),
  correction: showPreview,
  report: showReport,
};

export const IN_BRIEF: DemoViews = {
  review: (review) => (review.kind === "pin" ? briefPin(review) : briefPlan(review)),
  certificates: (reviews) => table(reviews.map(briefCertificate)),
  disputes: ({ disputes }) => lines(...disputes.map(briefDispute)),
  correction: ({ resolutions, flips }) =>
    lines(
      ...resolutions.map(showResolution),
      flips.length > 0 && `${plural(flips.length, "result")} will flip:\n${flipTable(flips)}`,
    ),
  // The first note is the bound, which the spot check has shown.
  report: (report) =>
    lines(
      leaderboard(report),
      "= marks a tie: these cases cannot tell those variants apart.",
      ...truthNotes(report).slice(1),
    ),
};

function briefPlan({ situation: { dataset, standing } }: Review): string {
  const names = dataset.environments.map(({ name }) => name).join(", ");
  const runs = sum(standing.environments.map(({ missingRuns }) => missingRuns));
  return table([
    ["goal", oneLine(dataset.plan.goal)],
    ["cases", `${allCases(dataset).length}, in the environments ${names}`],
    ["work", `${plural(runs, "run")}, which are then graded and audited`],
    ["hash", standing.plan.hash],
  ]);
}

function briefDispute({ case: id, task, keys, reason }: ListedDispute): string {
  return lines(
    `Case ${id}: ${oneLine(task?.split("\n")[0] ?? "")}`,
    indent(lines(...keys.map(({ expected }) => `Its key is ${JSON.stringify(expected)}.`), reason)),
  );
}

function briefCertificate({ draft: { subject, predicate } }: CertificateReview): string[] {
  const { environment, coverage, waivers } = predicate;
  const families = plural(coverage.families.length, "family", "families");
  return [
    environment,
    shortHash(subject[0]?.digest.sha256 ?? ""),
    `${plural(coverage.cases, "case")}, tested by ${plural(coverage.runs, "run")} of ${families}`,
    waivers.map(({ gate }) => `WAIVED ${gateName(gate)}`).join(", "),
  ];
}

function briefPin({ situation: { standing }, preview }: Extract<Review, { kind: "pin" }>): string {
  return lines(
    `Version ${standing.version} will be pinned as ${standing.hash}.`,
    `That commits ${plural(preview.files.length, "file")}, and tags ${preview.tag}. The copy has no remote to push to.`,
  );
}
