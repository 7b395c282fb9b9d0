import { stat } from "node:fs/promises";
import {
  ResultsClaims,
  ResultsStatement,
  type ResultsVerification,
} from "../../../../schemas/results-statement.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { verifyDataset } from "../../../grading/loading/verify-dataset.ts";
import { readTrust, trustedKey } from "../../../base/records/trust.ts";
import { readTextIfPresent, unlessMissing } from "../../../base/system/files.ts";
import { parseJsonAs } from "../../../base/system/json.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import { compareClaims } from "./compare-claims.ts";
import { recompute, type RecomputeOptions } from "./recompute.ts";

const MAX_STATEMENT_BYTES = 16 * 2 ** 20;
const GET_IT_AGAIN = "Get the statement and its .sig file again, byte for byte.";

/** Throws a refusal unless the signature and the pin hold. Scores that differ are a result. */
export async function verifyResults(
  workspace: Workspace,
  file: string,
  options: Omit<RecomputeOptions, "expect"> = {},
): Promise<ResultsVerification> {
  const predicate = await authenticPredicate(workspace, file, options.signers);
  const claims = ResultsClaims.parse(predicate);
  const trust = { signers: options.signers, expect: claims.datasetHash };
  // The work tree needs no tag, which a shallow clone may lack.
  const workTree = await verifyDataset(workspace, claims.dataset, { ...trust, offline: true });
  const isAtHand = workTree.ok && workTree.version === claims.version;
  const reference = isAtHand ? claims.dataset : `${claims.dataset}@v${claims.version}`;

  const found = await recompute(workspace, reference, { ...options, ...trust });
  const differences = [
    ...found.doubts.map((message) => ({ field: "provisional", message })),
    ...compareClaims(claims, found.claims),
  ];
  const { signer, signedAt } = predicate;
  return { ok: differences.length === 0, signer, signedAt, claims, differences };
}

async function authenticPredicate(
  workspace: Workspace,
  file: string,
  signers: string | undefined,
): Promise<ResultsStatement["predicate"]> {
  const status = await unlessMissing(stat(file));
  if (!status?.isFile())
    throw new GroundsealError("not-found", `There is no file ${file}.`, "Check the path.");
  const text = (status.size <= MAX_STATEMENT_BYTES && (await readTextIfPresent(file))) || "";
  const predicate = parseJsonAs(text, ResultsStatement)?.predicate;
  if (!predicate) {
    throw new GroundsealError(
      "invalid-input",
      `${file} is not a results statement that this groundseal can read.`,
      "Name the .json file that `groundseal results sign` wrote.",
    );
  }
  const signature = await readTextIfPresent(`${file}.sig`);
  if (signature === undefined)
    throw new GroundsealError("not-allowed", `${file}.sig is missing.`, GET_IT_AGAIN);
  const trust = await readTrust(workspace, signers);
  if (
    !(await trustedKey(trust, { text, signature, signer: predicate.signer, role: "maintainer" }))
  ) {
    const why = text.includes("\r\n")
      ? "had its line endings changed, which voids its signature"
      : `has no valid signature by ${predicate.signer} as maintainer, according to ${trust.source}`;
    throw new GroundsealError("not-allowed", `${file} ${why}.`, GET_IT_AGAIN);
  }
  if (predicate.workspace !== workspace.id) {
    throw new GroundsealError(
      "not-allowed",
      `${file} was signed for another workspace.`,
      `Verify it in a clone of the repository that holds ${predicate.dataset}.`,
    );
  }
  return predicate;
}
