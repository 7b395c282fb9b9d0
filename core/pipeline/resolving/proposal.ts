import { isMap, parseDocument } from "yaml";
import { isDeepStrictEqual } from "node:util";
import type { ResolutionSummary } from "../../../schemas/resolving.ts";
import {
  casesById,
  environmentNamed,
  isWithheld,
  lacksEvidence,
  requireReviewable,
  sealerOf,
  type Dataset,
  type Environment,
  type VerifiedDataset,
} from "../../dataset/cases.ts";
import { loadDataset } from "../../grading/datasets.ts";
import { detectionProblems, executedCriteria } from "../../grading/detections.ts";
import { errorWithProblems, GroundsealError } from "../../base/errors.ts";
import {
  checkExpected,
  provisionalSnapshot,
  snapshotForReview,
  withSealed,
} from "../../dataset/integrity.ts";
import {
  allResolutionsByCase,
  draftVersion,
  readRecords,
  type Authentic,
  type Sealer,
} from "../../base/records.ts";
import { unique } from "../../base/values.ts";
import {
  decodeText,
  encodeLike,
  parseYamlFile,
  PLAN_FILE,
  planPath,
  readYamlFile,
  type Workspace,
} from "../../base/workspace.ts";
import { decideAll, type Changes, type Decision, type Sealers } from "./decide.ts";
import { rewriteLabelFiles } from "./label-events.ts";
import type { SupportedRequest } from "./request.ts";
import { rewriteCaseFiles } from "./rewrite-case-files.ts";
import { withFiles, type RewrittenFile } from "./rewritten-files.ts";
import { requireAsSeen } from "./seen.ts";
import { requireAsExported } from "./stamp.ts";
import { undoAll } from "./undoing/undo.ts";
import { withEvidence } from "../../environments/evidence.ts";
import { Plan } from "../../../schemas/plan.ts";
import { applySplices, editFields } from "./splice.ts";

/** All that resolving would do, worked out and checked before anything is written. */
export interface Proposal {
  dataset: VerifiedDataset;
  /** With `files` written, under the plan that is approved. */
  after: VerifiedDataset;
  statements: Authentic[];
  /** The version that a new statement belongs to. */
  version: number;
  /** Those of the requested cases, as they are beforehand. */
  environments: Environment[];
  decisions: Decision[];
  requested: string[];
  /** The requested cases, and those whose labels change. */
  affected: string[];
  files: RewrittenFile[];
  plan: RewrittenFile | undefined;
  sealers: Sealers;
  /** What the files replace, for the statement. */
  earlier: Changes["earlier"];
}

/** An `earlier` proposal of the same requests stands if no file or record has changed since. */
export async function propose(
  workspace: Workspace,
  name: string,
  requests: readonly SupportedRequest[],
  { expect, earlier }: { expect?: string; earlier?: Proposal },
): Promise<Proposal> {
  const snapshot = await snapshotForReview(workspace, name);
  const records = await readRecords(workspace, name);
  const { statements } = records;
  const idsOf = (all: Authentic[]): string => all.map(({ id }) => id).join();
  const hasSameFiles = earlier?.dataset.snapshot.hash === snapshot.hash;
  if (hasSameFiles && idsOf(earlier.statements) === idsOf(statements)) return earlier;

  const dataset = await loadDataset(provisionalSnapshot(snapshot, statements), workspace);
  requireAsSeen(dataset, statements, requests);
  await requireAsExported(dataset, statements, requests);
  const environments = environmentsOf(dataset, statements, requests);
  const soleEnvironment = environments.length === 1 ? environments : [];
  checkExpected(name, expect, [snapshot.hash, ...soleEnvironment.map(({ hash }) => hash)]);

  const sealers = await sealersOf(workspace, dataset, environments);
  const changes = requests.some(({ action }) => action === "undo")
    ? await undoAll(workspace, dataset, statements, requests)
    : await changesOf(dataset, statements, requests, sealers);
  const { decisions, files } = changes;
  const edited = withSealed(withFiles(snapshot, files), [...sealers.values()]);
  const after =
    files.length === 0
      ? dataset
      : await loadDataset(provisionalSnapshot(edited, statements), workspace);

  const requested = unique(requests.map((request) => request.case));
  const relabelled = environments
    .filter(({ name }) => changes.relabelled.includes(name))
    .flatMap(({ cases }) => cases.filter((placed) => executedCriteria(placed).length > 0));
  const affected = unique([...requested, ...relabelled.map(({ caseId }) => caseId)]);
  if (files.length > 0) await requireSound(workspace, after, environments, affected);
  const plan = await rewritePlan(dataset, decisions);
  return {
    dataset,
    after,
    statements,
    version: draftVersion(records),
    environments,
    decisions,
    requested,
    affected,
    files,
    plan,
    sealers,
    earlier: changes.earlier,
  };
}

async function changesOf(
  dataset: Dataset,
  statements: readonly Authentic[],
  requests: readonly SupportedRequest[],
  sealers: Sealers,
): Promise<Changes> {
  const decisions = await decideAll(dataset, statements, requests, sealers);
  for (const environment of dataset.environments) requireCaseLeft(environment, decisions);
  const labellings = decisions.flatMap(({ labelling }) => labelling ?? []);
  const cases = await rewriteCaseFiles(dataset, decisions, statements);
  const labels = await rewriteLabelFiles(dataset, labellings, sealers);
  const files = [...cases.files, ...labels.files];
  return {
    decisions,
    files,
    relabelled: labellings.map(({ environment }) => environment),
    ...(files.length > 0 && { earlier: { format: 1, cases: cases.earlier, labels: labels.added } }),
  };
}

async function sealersOf(
  workspace: Workspace,
  { name, snapshot }: Dataset,
  environments: readonly Environment[],
): Promise<Sealers> {
  const sealers = new Map<string, Sealer>();
  for (const environment of environments) {
    if (lacksEvidence(snapshot, environment.name) && snapshot.outside.held.length === 0) continue;
    const sealer = await sealerOf(workspace, name, environment);
    if (sealer) sealers.set(environment.name, sealer);
  }
  return sealers;
}

export function summaryOf(proposal: Proposal): ResolutionSummary {
  const { dataset, decisions, requested, files, plan } = proposal;
  const resolutions = decisions.map(({ resolution }) => resolution);
  const decided = new Set(resolutions.map((resolution) => resolution.case));
  return {
    dataset: dataset.name,
    resolutions,
    unchanged: requested.filter((id) => !decided.has(id)),
    files: files.concat(plan ?? []).map(({ path }) => path),
    editsPlan: plan !== undefined,
  };
}

async function rewritePlan(
  { name, snapshot }: VerifiedDataset,
  decisions: readonly Decision[],
): Promise<RewrittenFile | undefined> {
  const added = decisions.flatMap(({ classes = {} }) => Object.entries(classes));
  if (added.length === 0) return undefined;
  const [path, original] = [planPath(name), await snapshot.read(PLAN_FILE)];
  return { path, bytes: withDefectClasses(path, original, Object.fromEntries(added)) };
}

function environmentsOf(
  dataset: VerifiedDataset,
  statements: readonly Authentic[],
  requests: readonly SupportedRequest[],
): Environment[] {
  const cases = casesById(dataset);
  const histories = allResolutionsByCase(statements);
  const names = new Set(
    requests.map(
      ({ case: id }) => cases.get(id)?.environment ?? histories.get(id)?.at(-1)?.environment,
    ),
  );
  const environments = dataset.environments.filter(({ name }) => names.has(name));
  // A case that cannot be found may lie in a file that cannot be read.
  requireReviewable(names.has(undefined) ? dataset.environments : environments);
  return environments;
}

function requireCaseLeft({ name, cases }: Environment, decisions: readonly Decision[]): void {
  const dropped = decisions.filter(
    ({ placed, content }) => placed?.environment === name && content === null,
  );
  if (dropped.length === 0 || dropped.length < cases.length) return;
  throw new GroundsealError(
    "invalid-input",
    `This would drop the last case of ${name}.`,
    "To give up the whole environment, remove its folder and take it out of the plan.",
  );
}

/** Nobody signs an edit that `start` would then refuse. */
async function requireSound(
  workspace: Workspace,
  after: Dataset,
  touched: readonly Environment[],
  caseIds: readonly string[],
): Promise<void> {
  const wanted = new Set(caseIds);
  for (const { name } of touched) {
    const environment = environmentNamed(after, name);
    if (isWithheld(environment)) {
      requireReviewable([environment]);
      continue;
    }
    const cases = environment.cases.filter(({ caseId }) => wanted.has(caseId));
    const problems =
      environment.problems.length > 0
        ? environment.problems
        : await withEvidence(workspace, (evidence) =>
            detectionProblems(evidence, after, environment, cases),
          );
    if (problems.length === 0) continue;
    throw errorWithProblems(
      "invalid-input",
      `Afterwards, ${name} would not be valid. Nothing was resolved.`,
      problems,
      ["Change the resolution.", "Or mend this with it in one --file."],
    );
  }
}

/** The plan's bytes with these defect classes after its own. It is known to read back right. */
export function withDefectClasses(
  path: string,
  original: Buffer,
  added: Record<string, string>,
): Buffer {
  const plan = readYamlFile(path, original, Plan);
  const bytes = encodeLike(original, addClasses(decodeText(original) ?? "", added));
  const read = parseYamlFile(path, bytes, Plan);
  const intended = { ...plan, defectClasses: { ...plan.defectClasses, ...added } };
  if (read.ok && isDeepStrictEqual(read.value, intended)) return bytes;
  throw new GroundsealError(
    "invalid-input",
    `${path} cannot be edited without changing more than was asked.`,
    "Write `defectClasses` there as a plain mapping, without anchors, and try again.",
  );
}

function addClasses(text: string, added: Record<string, string>): string {
  const { contents } = parseDocument(text);
  if (!isMap(contents)) return text;
  const classes = contents.get("defectClasses", true);
  return applySplices(
    text,
    isMap(classes)
      ? editFields(text, classes, { set: added })
      : editFields(text, contents, { set: { defectClasses: added } }),
  );
}
