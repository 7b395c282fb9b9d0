import type { ResolutionPreview } from "../../../schemas/resolving.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { supportRequests } from "./evidence.ts";
import { assess, type Assessment } from "./effects.ts";
import { propose, summaryOf, type Proposal } from "./proposal.ts";
import type { ResolutionRequest } from "./request.ts";
import { readingOnce } from "../../base/workspace/read-once.ts";

/**
 * What `resolveCases` would sign, write and flip, with the same refusals. It needs no key and
 * changes no file of the dataset or its records. Pass its `hash` as `expect` to sign just this.
 */
export async function previewResolutions(
  opened: Workspace,
  dataset: string,
  requests: readonly ResolutionRequest[],
  { expect }: { expect?: string } = {},
): Promise<ResolutionPreview> {
  const workspace = readingOnce(opened);
  const supported = await supportRequests(workspace, dataset, requests);
  const proposal = await propose(workspace, dataset, supported.requests, { expect });
  return previewOf(proposal, await assess(workspace, proposal));
}

export function previewOf(proposal: Proposal, { effects }: Assessment): ResolutionPreview {
  const { dataset, decisions, files } = proposal;
  return {
    ...summaryOf(proposal),
    hash: dataset.snapshot.hash,
    removed: files.filter(({ bytes }) => !bytes).map(({ path }) => path),
    tasks: decisions.map(({ placed }) => placed?.content.task.input ?? ""),
    ...effects,
    flips: decisions.length > 0 ? effects.flips : [],
  };
}
