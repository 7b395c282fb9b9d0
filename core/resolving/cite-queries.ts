import type { Evidence } from "../../schemas/statement.ts";
import { allCases, environmentNamed, type Dataset } from "../dataset/dataset.ts";
import { openDataset } from "../dataset/load.ts";
import { withEvidence, type Evidence as OpenEvidence } from "../environments/evidence.ts";
import { requireResult, requireView } from "../environments/query.ts";
import { GroundsealError } from "../errors.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { SupportedRequest } from "./evidence.ts";
import { mapRequests } from "./request.ts";

/** A result is signed and committed, and people have to read it. */
const MAX_ROWS = 100;
const MAX_KIBIBYTES = 256;

/** Runs each request's query as its case would, and adds query and result to its evidence. */
export async function citeQueries(
  workspace: Workspace,
  name: string,
  requests: SupportedRequest[],
): Promise<SupportedRequest[]> {
  if (requests.every(({ query }) => query === undefined)) return requests;
  const dataset = await openDataset(workspace, name);
  return withEvidence(workspace, (evidence) =>
    mapRequests(requests, async (request) => ({
      ...request,
      evidence: [...request.evidence, ...(await citeQuery(evidence, dataset, request))],
    })),
  );
}

async function citeQuery(
  evidence: OpenEvidence,
  dataset: Dataset,
  { case: id, query }: SupportedRequest,
): Promise<Evidence[]> {
  // A case that is missing, or was dropped before, is for the proposal to explain.
  const placed = allCases(dataset).find(({ caseId }) => caseId === id);
  if (query === undefined || !placed) return [];
  const environment = environmentNamed(dataset, placed.environment);
  const view = await requireView(evidence, dataset, environment, placed.content.task);
  const result = await requireResult(view, query, { maxRows: MAX_ROWS });
  if (result.truncated || Buffer.byteLength(JSON.stringify(result)) > MAX_KIBIBYTES * 1024) {
    throw new GroundsealError(
      "too-large",
      `The query's result is over ${MAX_ROWS} rows or ${MAX_KIBIBYTES} KiB.`,
      "It is kept with the resolution: select only the rows and columns that make the point.",
    );
  }
  const { clock } = await view.describe();
  return [{ kind: "query", query, task: placed.taskHash, ...(clock && { clock }), result }];
}
