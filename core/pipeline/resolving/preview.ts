import type { ResolutionPreview } from "../../../schemas/resolving.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { supportRequests } from "./evidence.ts";
import { outlookOf } from "./outlook.ts";
import { propose, summaryOf, type Proposal } from "./proposal.ts";
import type { ResolutionRequest } from "./request.ts";

/**
 * What `resolveCases` would sign, write and flip, with the same refusals. It needs no key and
 * changes no file of the dataset or its records. Pass its `hash` as `expect` to sign just this.
 */
export async function previewResolutions(
  workspace: Workspace,
  dataset: string,
  requests: readonly ResolutionRequest[],
  { expect }: { expect?: string } = {},
): Promise<ResolutionPreview> {
  const supported = await supportRequests(workspace, dataset, requests);
  return previewOf(workspace, await propose(workspace, dataset, supported.requests, { expect }));
}

export async function previewOf(
  workspace: Workspace,
  proposal: Proposal,
): Promise<ResolutionPreview> {
  const { dataset, decisions, files } = proposal;
  return {
    ...summaryOf(proposal),
    hash: dataset.snapshot.hash,
    removed: files.filter(({ bytes }) => !bytes).map(({ path }) => path),
    tasks: decisions.map(({ placed }) => placed?.content.task.input ?? ""),
    ...(await outlookOf(workspace, proposal)),
  };
}
