import { join } from "node:path";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { ResultsClaims, ResultsSigned } from "../../../../schemas/results-statement.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { checkExpected } from "../../../dataset/integrity.ts";
import { signDraft, type Signer } from "../../../base/records.ts";
import { sha256, shortHash } from "../../../base/data.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { requireWritable, writeOutput } from "../output-file.ts";
import { recompute, type RecomputeOptions } from "./recompute.ts";

/** What would be signed, for a maintainer to read first. */
export interface ResultsProposal {
  claims: ResultsClaims;
  hash: Hash;
}

/** Refuses provisional results. `expect` may be the hash of the proposal, or of the dataset. */
export async function proposeResults(
  workspace: Workspace,
  reference: string,
  { expect, ...options }: RecomputeOptions = {},
): Promise<ResultsProposal> {
  const { claims, doubts } = await recompute(workspace, reference, options);
  const { dataset } = claims;
  if (doubts.length > 0) {
    throw new GroundsealError(
      "out-of-order",
      `the results of ${dataset} are provisional, and cannot be signed.`,
      doubts.join("\n"),
    );
  }
  if (claims.variants.every(({ runs }) => runs === 0)) {
    throw new GroundsealError(
      "out-of-order",
      `${dataset} has no runs here, so there are no results to sign.`,
      `Make some with \`groundseal run ${dataset}\`, or bring them in with \`groundseal import runs\`.`,
    );
  }
  const hash = sha256(JSON.stringify(claims));
  checkExpected(`the results statement of ${dataset}`, expect, [hash, claims.datasetHash], dataset);
  return { claims, hash };
}

/** Writes the statement, and its signature beside it. By default they go to `results/`. */
export async function signResults(
  workspace: Workspace,
  signer: Signer,
  { claims, hash }: ResultsProposal,
  output?: string,
): Promise<ResultsSigned> {
  const { dataset, version, datasetHash, variants } = claims;
  const file =
    output ?? join(workspace.root, "results", `${dataset}-v${version}-${shortHash(hash)}.json`);
  await requireWritable(workspace, file);
  const subject = [
    { name: `${dataset}@v${version}`, digest: { sha256: datasetHash } },
    ...variants.map(({ name, runsDigest }) => ({
      name: `runs/${name}`,
      digest: { sha256: runsDigest },
    })),
  ];
  const { text, signature } = await signDraft(workspace, signer, { subject, predicate: claims });
  // The signature goes first, so that no crash leaves a statement without one.
  await writeOutput(workspace, `${file}.sig`, [signature]);
  await writeOutput(workspace, file, [text]);
  return { dataset, version, file, signer: signer.name, hash };
}
