import { readFile, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Evidence } from "../../../schemas/statement.ts";
import { GroundsealError } from "../../base/errors.ts";
import { unique } from "../../base/values.ts";
import { unlessMissing } from "../../base/system.ts";
import { sha256, shortHash } from "../../base/data.ts";
import { decodeText, recordsPath, type Workspace } from "../../base/workspace.ts";
import { casesById, environmentNamed, type Dataset, type PlacedCase } from "../../dataset/cases.ts";
import { openForReview } from "../../grading/datasets.ts";
import {
  requireResult,
  requireView,
  withEvidence,
  type Evidence as OpenEvidence,
} from "../../environments/evidence.ts";
import { councilEdits } from "./council-edit.ts";
import {
  checkRequest,
  mapRequests,
  type ResolutionRequest,
  type SupportedRequest,
} from "./request.ts";
import { eventQuery } from "./label-events.ts";

/** A cited file is committed with the records, and every clone has to fetch it. */
const MAX_SOURCE_MEBIBYTES = 25;

const NO_SOURCE = {
  inFull: "an http(s) URL",
  fault: "no source: it is neither an http(s) URL nor a file",
  hint: "Check the path, or write the URL in full, from https://.",
};
const NO_CRITERION = {
  inFull: "a criterion",
  fault: "neither a criterion nor a file",
  hint: "Check the path, or write it out, as in '{ check: exact, expected: C }'.",
};

export interface Supported {
  requests: SupportedRequest[];
  /** The bytes of the cited files, by the path that each will be kept under. */
  documents: Map<string, Buffer>;
}

/** Checks the requests, reads and hashes the files that they cite, and runs their queries. A URL is never fetched. */
export async function supportRequests(
  workspace: Workspace,
  dataset: string,
  requests: readonly ResolutionRequest[],
): Promise<Supported> {
  const documents = new Map<string, Buffer>();
  const cited = new Map<string, Evidence>();
  async function citeFile(file: string): Promise<Evidence> {
    const bytes = await readFile(file);
    const hash = sha256(bytes);
    const path = recordsPath(dataset, "sources", `${shortHash(hash)}-${portableName(file)}`);
    documents.set(path, bytes);
    return { kind: "file", path, hash };
  }

  const spellOut = councilEdits(workspace, dataset);
  const supported = await mapRequests(requests, async (request) => {
    checkRequest(request);
    const evidence: Evidence[] = [];
    for (const source of unique(request.sources ?? [])) {
      if (/^https?:\/\/\S+$/i.test(source) && URL.canParse(source)) {
        evidence.push({ kind: "url", url: source });
        continue;
      }
      const file = await findFile(source, request);
      const citation = cited.get(file) ?? (await citeFile(file));
      cited.set(file, citation);
      evidence.push(citation);
    }
    const { action } = request;
    if (action === "accept-edit") return spellOut(request, evidence);
    const value = action === "revise" ? await criterionText(request) : request.value;
    return { ...request, action, value, evidence };
  });
  return { requests: await citeQueries(workspace, dataset, supported), documents };
}

/** A criterion is given in full, or as the name of a YAML or JSON file. */
async function criterionText(request: ResolutionRequest): Promise<string> {
  const { value = "" } = request;
  if (/:\s|^\s*\{/.test(value)) return value;
  return decodeText(await readFile(await findFile(value, request, NO_CRITERION))) ?? "";
}

/** A row's file is looked for beside its own first, and then from the current folder. */
async function findFile(
  source: string,
  { origin, readsNoFiles }: ResolutionRequest,
  missing = NO_SOURCE,
): Promise<string> {
  if (readsNoFiles) {
    const message = `${JSON.stringify(source)} is not ${missing.inFull}, and the console reads no files.`;
    const hint = ["Write it out in full.", "`groundseal resolve` can name a file."];
    throw new GroundsealError("invalid-input", message, hint);
  }
  const path = source.startsWith("file:///") ? fileURLToPath(source) : source;
  const shown = JSON.stringify(source);
  for (const file of [resolve(dirname(origin?.path ?? "."), path), resolve(path)]) {
    const found = await unlessMissing(stat(file));
    if (!found?.isFile()) continue;
    if (found.size === 0) {
      const hint = "Cite a file that shows why the truth is wrong.";
      throw new GroundsealError("invalid-input", `The source ${shown} is empty.`, hint);
    }
    if (found.size <= MAX_SOURCE_MEBIBYTES * 1024 * 1024) return file;
    const message = `The source ${shown} is over ${MAX_SOURCE_MEBIBYTES} MiB.`;
    throw new GroundsealError("too-large", message, "Cite an excerpt of it, or its URL.");
  }
  throw new GroundsealError("not-found", `${shown} is ${missing.fault}.`, missing.hint);
}

function portableName(file: string): string {
  return basename(file)
    .replace(/[^\w.-]+/g, "-")
    .slice(-80)
    .replace(/\.+$/, "");
}

type CitedQuery = Extract<Evidence, { kind: "query" }>;

/** A result is signed and committed, and people have to read it. */
const MAX_ROWS = 100;
const MAX_KIBIBYTES = 256;

/** Runs a request's own query, the council's and that for an event to label, as its case would. */
async function citeQueries(
  workspace: Workspace,
  name: string,
  requests: SupportedRequest[],
): Promise<SupportedRequest[]> {
  const isQueried = ({ query, action, council }: SupportedRequest): boolean =>
    query !== undefined || action === "label" || council !== undefined;
  if (!requests.some(isQueried)) return requests;
  const dataset = await openForReview(workspace, name);
  const cases = casesById(dataset);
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
