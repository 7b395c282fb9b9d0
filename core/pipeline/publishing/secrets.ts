// The search for secrets in what a push would publish, and the gate that a plan may put on it.
import { createReadStream } from "node:fs";
import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Remedy } from "../../../schemas/error.ts";
import type { PushWaiver, SecretFinding, SecretsWaiver } from "../../../schemas/secrets.ts";
import { sha256 } from "../../base/data.ts";
import { describeProblem, GroundsealError } from "../../base/errors.ts";
import { secretsIn } from "../../base/secrets.ts";
import { compareBytewise, unlessMissing } from "../../base/system.ts";
import { datasetPath, fieldsOf, git, SETTINGS_FILE, type Workspace } from "../../base/workspace.ts";
import type { Dataset } from "../../dataset/cases.ts";
import { externalMatcher, snapshotOf, type Snapshot } from "../../dataset/integrity.ts";
import { secretProblem } from "../../dataset/wording.ts";
import { listContents } from "./contents.ts";
import { searchChangedFiles } from "./searched-files.ts";

/** A push does not commit these, but it takes along the commits that did. */
const TRACKED_BESIDE = ["variants", SETTINGS_FILE];
const MOST_LISTED = 20;

/** Paths are relative to the workspace. External evidence stays out of git, and is not searched. */
export async function findSecrets(
  workspace: Workspace,
  dataset: Dataset,
): Promise<SecretFinding[]> {
  const { name, snapshot, environments } = dataset;
  const isExternal = externalMatcher(environments);
  const paths = [...snapshot.files.keys()].filter((path) => !isExternal(path));
  const own = await searchChangedFiles(workspace, "own", snapshot, paths.sort(compareBytewise));
  const beside = await filesBeside(workspace, dataset);
  return [
    ...own.map((finding) => ({ ...finding, path: datasetPath(name, finding.path) })),
    ...(await searchChangedFiles(workspace, "beside", beside, [...beside.files.keys()])),
  ];
}

async function filesBeside(workspace: Workspace, dataset: Dataset): Promise<Snapshot> {
  const { root } = workspace;
  const { support } = await listContents(workspace, dataset);
  const tracked = fieldsOf(await git(root, ["ls-files", "-z", "--", ...TRACKED_BESIDE]));
  const files = new Map<string, string>();
  for (const path of [...support.map((file) => file.path), ...tracked]) {
    const status = await unlessMissing(lstat(join(root, path)));
    if (status?.isFile()) files.set(path, sha256(await readFile(join(root, path))));
  }
  return snapshotOf(dataset.name, files, (path) => createReadStream(join(root, path)));
}

/** What a pin records of its findings. Refuses them if the plan has the gate and nobody waives it. */
export async function passSecretsGate(
  dataset: Dataset,
  findings: SecretFinding[],
  { waive = [], reason = "" }: PushWaiver,
): Promise<SecretsWaiver | undefined> {
  if (waive.length > 0 && reason.trim() === "") {
    throw new GroundsealError("usage", "A waiver needs a reason.", [
      { kind: "give", input: "reason" },
    ]);
  }
  if (findings.length === 0 || !hasSecretsGate(dataset)) return undefined;
  if (waive.length === 0) {
    const mask =
      "Mask them with `groundseal import evidence --mask-secrets --replace` or by hand, or keep the evidence out of git with `external`.";
    throw secretsError(dataset, findings, [mask, { kind: "waive", gates: ["secrets"] }]);
  }
  if ((await secretsIn(reason)).length > 0) {
    const message = "The reason itself seems to hold a secret, and it would be committed.";
    throw new GroundsealError("usage", message, "Give the reason without the value.");
  }
  return { reason, findings };
}

/** Records can be added between the signature and the commit, as when a first attempt fails. */
export async function refuseUnwaivedSecrets(
  workspace: Workspace,
  dataset: Dataset,
  waived: readonly SecretFinding[] = [],
): Promise<void> {
  if (!hasSecretsGate(dataset)) return;
  const keyOf = ({ path, field, kind, count }: SecretFinding): string =>
    JSON.stringify([path, field, kind, count]);
  const covered = new Set(waived.map(keyOf));
  const others = (await findSecrets(workspace, dataset)).filter((it) => !covered.has(keyOf(it)));
  if (others.length === 0) return;
  const hint = "They came after the pin was signed. Remove them.";
  throw secretsError(dataset, others, [hint, { kind: "push", dataset: dataset.name }]);
}

export function hasSecretsGate({ plan }: Pick<Dataset, "plan">): boolean {
  return plan.gates.secrets === "refuse";
}

function secretsError(
  { name }: Dataset,
  findings: SecretFinding[],
  hint: Remedy[],
): GroundsealError {
  const problems = findings.map(secretProblem);
  const rows = problems.slice(0, MOST_LISTED).map(describeProblem);
  if (problems.length > rows.length) rows.push(`and ${problems.length - rows.length} more`);
  const summary = `the push of ${name} would publish what may be secrets. Nothing was committed.`;
  return new GroundsealError("secrets", [summary, ...rows].join("\n  "), hint, problems);
}
