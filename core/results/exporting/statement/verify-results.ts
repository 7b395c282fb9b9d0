import { stat } from "node:fs/promises";
import {
  ResultsClaims,
  ResultsStatement,
  type ResultsVerification,
  SignedScores,
  type ResultsDifference,
} from "../../../../schemas/results-statement.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { verifyDataset } from "../../../grading/datasets.ts";
import { readTrust, trustedKey } from "../../../base/records.ts";
import { readTextIfPresent, unlessMissing } from "../../../base/system.ts";
import { parseJsonAs } from "../../../base/data.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { recompute, type Recomputed, type RecomputeOptions } from "./recompute.ts";
import { describeMended, mendedSince } from "../../../grading/checks.ts";

/** Numbers are compared to this many decimals, since platforms may round the last digit apart. */
const DECIMALS = 9;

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
    ...mendsBehind(claims, found),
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

function compareClaims(signed: ResultsClaims, found: ResultsClaims): ResultsDifference[] {
  const unsigned = found.variants
    .filter(({ name, runs }) => runs > 0 && !signed.variants.some((other) => other.name === name))
    .map(({ name }) => ({
      variant: name,
      field: "variant",
      message: "has runs here, and is not in the statement",
    }));
  return [
    ...compareFields(signed, found, ["version", "judge", "cases", "rounds"]),
    ...signed.variants.flatMap((scores) =>
      compareVariant(
        scores,
        found.variants.find(({ name }) => name === scores.name),
      ).map((difference) => ({ variant: scores.name, ...difference })),
    ),
    ...unsigned,
  ];
}

/** Where the very runs that were signed now score otherwise, the checks that were mended since. */
function mendsBehind(signed: ResultsClaims, { claims, checks }: Recomputed): ResultsDifference[] {
  const isRescored = signed.variants.some((scores) => {
    const found = claims.variants.find(({ name }) => name === scores.name);
    return found?.runsDigest === scores.runsDigest && compareVariant(scores, found).length > 0;
  });
  if (!isRescored) return [];
  return [...checks].flatMap(([name, check]) => {
    const mended = mendedSince(name, check, signed.checks?.[name]);
    return mended ? { field: "checks", message: describeMended(mended) } : [];
  });
}

function compareVariant(
  signed: SignedScores,
  found: SignedScores | undefined,
): ResultsDifference[] {
  if (!found) return [{ field: "variant", message: "is in the statement, and has no runs here" }];
  // Every score of another state differs, and saying so would only hide the cause.
  const fields = signed.hash === found.hash ? SignedScores.keyof().options : (["hash"] as const);
  return compareFields(signed, found, fields);
}

function compareFields<Claims>(
  signed: Claims,
  found: Claims,
  fields: readonly (keyof Claims & string)[],
): ResultsDifference[] {
  return fields.flatMap((field) => {
    if (isSame(signed[field], found[field])) return [];
    const [was, is] = [signed, found].map((claims) => JSON.stringify(claims[field] ?? null));
    return { field, message: `${field} is signed as ${was ?? ""}, and recomputed as ${is ?? ""}` };
  });
}

function isSame(left: unknown, right: unknown): boolean {
  if (typeof left === "number" && typeof right === "number")
    return Math.abs(left - right) < 10 ** -DECIMALS;
  if (!(left instanceof Object && right instanceof Object)) return left === right;
  const others = new Map(Object.entries(right));
  const entries = Object.entries(left);
  return (
    entries.length === others.size &&
    entries.every(([key, value]) => isSame(value, others.get(key)))
  );
}
