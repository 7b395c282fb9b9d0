import { describeProblem } from "../../core/base/errors.ts";
import { plural } from "../../core/base/values.ts";
import { gateName, secretProblem } from "../../core/dataset/wording.ts";
import { waiversUnder, type Review } from "../../core/pipeline/certifying.ts";
import type { PublicationPreview } from "../../schemas/publication.ts";
import { fileSize, firstFew, indent, lines, paragraphs, table } from "../layout.ts";
import { showCertificate } from "./certificates.ts";
import { showChanges } from "./diff.ts";
import { showPlan } from "./plan.ts";
import type { Truths } from "./sample.ts";

type ReviewOf<Kind> = Extract<Review, { kind: Kind }>;

export function showReview(review: Review, truths: Truths = new Map()): string {
  switch (review.kind) {
    case "plan":
      return paragraphs(
        showPlan(review.situation.dataset, review.situation.standing.version),
        showChanges(review.changes, "approval"),
      );
    case "certificate":
      return showCertificate(review, truths);
    case "pin":
      return showPin(review);
    case "rejection":
      return lines(
        `Rejecting at the ${review.draft.predicate.checkpoint} checkpoint: ${review.draft.predicate.reason}`,
        indent(table(review.draft.subject.map(({ name, digest }) => [name, digest.sha256]))),
      );
  }
}

export function questionOf({ kind, draft }: Review, signer: string): string {
  const verbs = {
    plan: "Approve",
    certificate: "Certify",
    pin: "Pin and push",
    rejection: "Reject",
  };
  return `${verbs[kind]} ${draft.subject.map(({ name }) => name).join(", ")} as ${signer}?`;
}

function showPin(review: ReviewOf<"pin">): string {
  const {
    situation: { standing },
    draft,
    changes,
    preview,
  } = review;
  const rows = standing.environments.map(({ name, certifiedBy, openDisputes }) => [
    name,
    `certified by ${certifiedBy.join(", ")}`,
    openDisputes > 0 ? `${plural(openDisputes, "dispute")} raised since` : "",
  ]);
  const { judge } = draft.predicate;
  if (judge) rows.unshift([`judge ${judge.name}`, judge.pin, ""]);
  return paragraphs(
    lines(
      `The pin of ${standing.dataset} version ${standing.version}`,
      indent(table([["hash", standing.hash, ""], ...rows])),
    ),
    lines(
      ...waiversUnder(review.situation).map(
        ({ gate, environment, detail, signer, reason }) =>
          `WAIVED  ${gateName(gate)} in ${environment} (${detail}), by ${signer}: ${reason}`,
      ),
    ),
    standing.stage !== "pinned" && showChanges(changes, "pin"),
    showCommit(preview),
    review.secrets.length > 0 && showSecrets(review),
  );
}

function showSecrets({ secrets, draft }: ReviewOf<"pin">): string {
  const waiver = draft.predicate.secrets;
  const rows = secrets.map((finding) => describeProblem(secretProblem(finding)));
  return lines(
    waiver
      ? `WAIVED  secrets: ${waiver.reason}`
      : "Warning: it publishes what may be secrets. With `gates: { secrets: refuse }`, the plan would stop it.",
    // A signer must have seen all that a waiver covers.
    indent(lines(...(waiver ? rows : firstFew(rows, 12)))),
  );
}

function showCommit(preview: PublicationPreview): string {
  const { files, bytes, removed, external, tag, branch, remote } = preview;
  const largest = files.toSorted((left, right) => right.bytes - left.bytes);
  const rows = table(
    largest.map((file) => [fileSize(file.bytes), file.path]),
    [0],
  );
  return lines(
    files.length > 0 &&
      `With the pin, it commits ${plural(files.length, "file")} (${fileSize(bytes)}):\n${indent(lines(...firstFew(rows.split("\n"), 12)))}`,
    removed.length > 0 && `It removes:\n${indent(lines(...firstFew(removed, 12)))}`,
    external.files > 0 &&
      `${plural(external.files, "file")} of external evidence (${fileSize(external.bytes)}) stay out of git.`,
    `It tags ${tag}, and ${remote === null ? "pushes nothing: there is no remote" : `pushes the tag and ${branch} to ${remote}`}.`,
  );
}
