import type { Evidence } from "../../../schemas/statement.ts";
import {
  allCases,
  environmentNamed,
  type Dataset,
  type PlacedCase,
} from "../../dataset/loading/dataset.ts";
import { openDataset } from "../../grading/loading/load.ts";
import {
  withEvidence,
  type Evidence as OpenEvidence,
} from "../../environments/evidence/evidence.ts";
import { requireResult, requireView } from "../../environments/evidence/query.ts";
import { GroundsealError } from "../../base/errors.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { eventQuery } from "./label-events.ts";
import { mapRequests, type SupportedRequest } from "./request.ts";

type CitedQuery = Extract<Evidence, { kind: "query" }>;

/** A result is signed and committed, and people have to read it. */
const MAX_ROWS = 100;
const MAX_KIBIBYTES = 256;

/** Runs a request's own query, the council's and that for an event to label, as its case would. */
export async function citeQueries(
  workspace: Workspace,
  name: string,
  requests: SupportedRequest[],
): Promise<SupportedRequest[]> {
  const isQueried = ({ query, action, council }: SupportedRequest): boolean =>
    query !== undefined || action === "label" || council !== undefined;
  if (!requests.some(isQueried)) return requests;
  const dataset = await openDataset(workspace, name);
  const cases = new Map(allCases(dataset).map((placed) => [placed.caseId, placed]));
  return withEvidence(workspace, (opened) =>
    mapRequests(requests, async (request) => {
      const placed = cases.get(request.case);
      // A case that is missing, or was dropped before, is for the proposal to explain.
      if (!placed) return request;
      const lookup = request.action === "label" ? eventQuery(dataset, placed, request) : undefined;
      const evidence = [...request.evidence];
      // Nobody can narrow the council's queries, so their first rows have to do.
      for (const query of request.council?.queries ?? [])
        evidence.push(await citeQuery(opened, dataset, placed, query));
      for (const query of [lookup, request.query]) {
        if (query === undefined) continue;
        evidence.push(requireWhole(await citeQuery(opened, dataset, placed, query)));
      }
      return { ...request, evidence };
    }),
  );
}

export async function citeQuery(
  evidence: OpenEvidence,
  dataset: Dataset,
  placed: PlacedCase,
  query: string,
): Promise<CitedQuery> {
  const environment = environmentNamed(dataset, placed.environment);
  const view = await requireView(evidence, dataset, environment, placed.content.task);
  const result = await requireResult(view, query, { maxRows: MAX_ROWS });
  const { clock } = await view.describe();
  return { kind: "query", query, task: placed.taskHash, ...(clock && { clock }), result };
}

function requireWhole(cited: CitedQuery): CitedQuery {
  const { result } = cited;
  if (result.truncated || Buffer.byteLength(JSON.stringify(result)) > MAX_KIBIBYTES * 1024) {
    throw new GroundsealError(
      "too-large",
      `The query's result is over ${MAX_ROWS} rows or ${MAX_KIBIBYTES} KiB.`,
      "It is kept with the resolution: select only the rows and columns that make the point.",
    );
  }
  return cited;
}
