import type { Problem } from "../../../schemas/error.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { errorWithProblems, GroundsealError } from "../../base/errors.ts";
import {
  authenticate,
  certificatesOf,
  hasAudit,
  isRevoked,
  listStatements,
  ofKind,
  pinsOf,
  planApproval,
  type Authentic,
  type Reader,
  type StatementFile,
} from "../../base/records.ts";
import { recordsPath } from "../../base/workspace.ts";
import { planHash, readPlan, termsHash } from "./plan.ts";
import type { Snapshot } from "./snapshot.ts";

export interface FoundPin {
  pin: Authentic<"pin">;
  hash: Hash;
  superseded: boolean;
  /** The pin, what it follows, and the rejections up to its version. */
  statements: Authentic[];
}

/** The newest pin, or that of one version, once every signature behind it has been checked. */
export async function findPin(reader: Reader, version?: number): Promise<FoundPin> {
  const files = await listStatements(reader.workspace, reader.dataset);
  const pinFiles = files.filter(({ kind }) => kind === "pin");
  const newest = Math.max(0, ...pinFiles.map((file) => file.version));
  const pinFile = onlyPin(
    reader.dataset,
    pinFiles.filter((file) => file.version === (version ?? newest)),
    version,
  );

  // The text names the ids that it follows, so one pass can check them all at once.
  const followed = files.filter(({ id }) => id === pinFile.id || pinFile.text.includes(id));
  const rejections = files.filter(
    (file) =>
      file.kind === "rejection" && file.version <= pinFile.version && !followed.includes(file),
  );
  const { statements, problems } = await authenticate(reader, [...followed, ...rejections]);
  const needed = problems.filter(({ path }) =>
    followed.some((file) => file.path === path && file.kind !== "rejection"),
  );
  const pin = ofKind(statements, "pin").find(({ id }) => id === pinFile.id);
  if (!pin || needed.length > 0) throw brokenChain(reader.dataset, needed);

  const lost = await lostRecords(reader, pin, statements, files);
  if (lost.length > 0) throw brokenChain(reader.dataset, lost);
  return { pin, hash: pin.subjects[0] ?? "", superseded: pin.version < newest, statements };
}

function onlyPin(dataset: string, files: StatementFile[], version?: number): StatementFile {
  const [file, second] = files;
  if (!file) {
    const summary =
      version === undefined
        ? `${dataset} is not pinned.`
        : `${dataset} has no pinned version ${version}.`;
    const problem = { code: "unpinned", path: recordsPath(dataset), message: "holds no such pin" };
    throw new GroundsealError(
      "unpinned",
      summary,
      `\`groundseal status ${dataset}\` says what to do next.`,
      [problem],
    );
  }
  if (!second) return file;
  const problems = files.map(({ path }) => ({ code: "two-pins", path, message: "is one of them" }));
  const hint =
    "Keep the one that the version's tag holds, remove the other, and certify its changes as the next version.";
  throw errorWithProblems(
    "not-allowed",
    `${dataset} has more than one pin for version ${file.version}.`,
    problems,
    hint,
  );
}

/** A signature covers the records that it names, so none of them may be missing or altered. */
async function lostRecords(
  { workspace, dataset }: Reader,
  pin: Authentic<"pin">,
  statements: Authentic[],
  files: StatementFile[],
): Promise<Problem[]> {
  const present = new Set(files.map(({ id }) => id));
  const certificates = ofKind(statements, "certificate");
  const problems = [pin, ...certificates].flatMap(({ path, follows }) =>
    follows
      .filter((id) => !present.has(id))
      .map((id) => ({
        code: "record-missing",
        path,
        message: `follows the statement ${id}, which is missing or altered`,
      })),
  );
  for (const { path, environment, audit } of certificates) {
    if (await hasAudit(workspace, dataset, environment, audit)) continue;
    problems.push({
      code: "record-missing",
      path,
      message: `names the audit ${audit}, which is missing or altered`,
    });
  }
  return problems;
}

/** Guarantees that all three checkpoints were passed for exactly these files. */
export async function checkCheckpoints(
  { pin, statements }: FoundPin,
  snapshot: Snapshot,
): Promise<void> {
  const plan = await readPlan(snapshot);
  const terms = termsHash(plan, pin.judge?.pin);
  const messages: string[] = [];
  if (!planApproval(statements, planHash(snapshot)))
    messages.push("follows no approval of this plan");
  for (const [name, hash] of snapshot.environments) {
    const signers = certificatesOf(statements, { name, hash }, terms).length;
    if (signers < plan.gates.signers)
      messages.push(
        `follows ${signers} of the ${plan.gates.signers} certificates that ${name} needs`,
      );
  }
  if (!pinsOf(statements).includes(pin)) messages.push("was rejected");
  if (messages.length > 0) {
    throw brokenChain(
      snapshot.dataset,
      messages.map((message) => ({ code: "checkpoint-missing", path: pin.path, message })),
    );
  }
}

function brokenChain(dataset: string, problems: Problem[]): GroundsealError {
  const hint = problems.some(isRevoked)
    ? `Have a maintainer check the files and certify them as the next version: \`groundseal status ${dataset}\` lists the steps.`
    : `Restore ${recordsPath(dataset)} and the signers file with \`git restore\`, or have a maintainer certify it again.`;
  return errorWithProblems(
    "not-allowed",
    `the pin of ${dataset} cannot be trusted.`,
    problems,
    hint,
  );
}
