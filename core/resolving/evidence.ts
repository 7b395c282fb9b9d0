import { readFile, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Evidence } from "../../schemas/statement.ts";
import { GroundsealError } from "../errors.ts";
import { unique } from "../system/collections.ts";
import { unlessMissing } from "../system/files.ts";
import { sha256, shortHash } from "../system/hash.ts";
import { recordsPath } from "../workspace/layout.ts";
import { checkRequest, mapRequests, type ResolutionRequest } from "./request.ts";

/** A cited file is committed with the records, and every clone has to fetch it. */
const MAX_SOURCE_MEBIBYTES = 25;

export interface SupportedRequest extends ResolutionRequest {
  evidence: Evidence[];
}

export interface Supported {
  requests: SupportedRequest[];
  /** The bytes of the cited files, by the path that each will be kept under. */
  documents: Map<string, Buffer>;
}

/** Checks the requests, and reads and hashes the files that they cite. A URL is never fetched. */
export async function gatherEvidence(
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
    return { ...request, evidence };
  });
  return { requests: supported, documents };
}

/** A row's source is looked for beside its file first, and then from the current folder. */
async function findFile(source: string, { origin }: ResolutionRequest): Promise<string> {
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
  throw new GroundsealError(
    "not-found",
    `The source ${shown} is neither an http(s) URL nor a file.`,
    "Check the path, or write the URL in full, from https://.",
  );
}

function portableName(file: string): string {
  return basename(file)
    .replace(/[^\w.-]+/g, "-")
    .slice(-80)
    .replace(/\.+$/, "");
}
