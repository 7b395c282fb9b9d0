import { isDeepStrictEqual } from "node:util";
import type { Ruling } from "../../../schemas/council.ts";
import type { Evidence } from "../../../schemas/statement.ts";
import { allCases, caseHash, caseNamed, type Dataset } from "../../dataset/cases.ts";
import { openForReview } from "../../grading/datasets.ts";
import { GroundsealError } from "../../base/errors.ts";
import {
  newestAudit,
  readRecords,
  resolutionsByCase,
  resolutionsLeadingTo,
  type Authentic,
  type RecordedAudit,
} from "../../base/records.ts";
import { unique } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { ResolutionRequest, SupportedRequest } from "./request.ts";
import { requireAsSeen } from "./seen.ts";
import { editMark } from "./stamp.ts";

type SpellOut = (request: ResolutionRequest, evidence: Evidence[]) => Promise<SupportedRequest>;

interface Rulings {
  dataset: Dataset;
  statements: Authentic[];
  audits: Map<string, RecordedAudit | undefined>;
}

/** Turns `accept-edit` into the change that the council agreed on. The records are read once. */
export function councilEdits(workspace: Workspace, name: string): SpellOut {
  let rulings: Promise<Rulings> | undefined;
  return async (request, evidence) =>
    spellOut(await (rulings ??= readRulings(workspace, name)), request, evidence);
}

async function readRulings(workspace: Workspace, name: string): Promise<Rulings> {
  const dataset = await openForReview(workspace, name);
  const audits: Rulings["audits"] = new Map();
  for (const environment of dataset.plan.environments)
    audits.set(environment, await newestAudit(workspace, name, environment));
  return { dataset, audits, statements: (await readRecords(workspace, name)).statements };
}

function spellOut(
  { dataset, statements, audits }: Rulings,
  request: ResolutionRequest,
  evidence: Evidence[],
): SupportedRequest {
  requireAsSeen(dataset, statements, [request]);
  const present = allCases(dataset).find(({ caseId }) => caseId === request.case);
  const hash = present ? caseHash(present.content) : null;
  const audit = present && audits.get(present.environment);
  const ruling = audit?.findings.find((finding) => finding.caseHash === hash)?.council;

  const history = resolutionsByCase(statements).get(request.case) ?? [];
  const accepted = resolutionsLeadingTo(history, hash).findLast(({ council }) => council);
  if (accepted && !ruling?.edit) {
    // Asking for it again changes nothing, as with any other action.
    const { action, value, criterion } = accepted;
    return { ...request, action, value, criterion, evidence };
  }

  const { content } = present ?? caseNamed(dataset, request.case);
  if (!audit || ruling?.outcome !== "agreed" || !ruling.edit) throw noEdit(request.case, ruling);
  const { seen, stamp } = request;
  if (
    (seen && !isDeepStrictEqual(seen.edit, ruling.edit)) ||
    (stamp && stamp.edit !== editMark(ruling.edit))
  ) {
    const message = `The council's edit to case ${request.case} is not the one that you read. Nothing was signed.`;
    throw new GroundsealError("changed", message, "Read it as it is now, and decide again.");
  }
  const { action, criterion, value, revised } = ruling.edit;
  const cited = ruling.opinions
    .filter(({ carriesWeight }) => carriesWeight)
    .flatMap((opinion) => opinion.evidence);
  const quotes = unique(cited.flatMap(({ query, quote }) => (query === undefined ? quote : [])));
  return {
    ...request,
    action,
    criterion,
    value: revised ? JSON.stringify(revised) : value,
    evidence: [...quotes.map((quote) => ({ kind: "quote" as const, quote })), ...evidence],
    council: {
      audit: audit.id,
      caseHash: caseHash(content),
      queries: unique(cited.flatMap(({ query }) => query ?? [])),
    },
  };
}

function noEdit(caseId: string, ruling: Ruling | undefined): GroundsealError {
  return new GroundsealError(
    "invalid-input",
    ruling
      ? `The council did not agree on an edit to case ${caseId}. ${ruling.summary}`
      : `No council has heard case ${caseId} as it is now.`,
    [
      "Decide it yourself.",
      { kind: "decide", actions: ["keep", "correct", "also-accept", "revise", "drop"] },
    ],
  );
}
