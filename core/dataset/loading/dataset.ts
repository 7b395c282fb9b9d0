import type { Brief } from "../../../schemas/brief.ts";
import type { Case } from "../../../schemas/case.ts";
import type { Provenance } from "../../../schemas/drafting.ts";
import type { EnvironmentFile } from "../../../schemas/environment.ts";
import type { Problem } from "../../../schemas/error.ts";
import type { FingerprintFile } from "../../../schemas/fingerprint.ts";
import type { Plan } from "../../../schemas/plan.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { errorWithProblems, GroundsealError } from "../../base/errors.ts";
import type { Snapshot } from "../integrity/snapshot.ts";
import type { VerifiedSnapshot } from "../integrity/verify.ts";
import { contentKey } from "../../base/data.ts";
import { plural, unique } from "../../base/values.ts";
import type { EvidenceFiles } from "./evidence-files.ts";
import { asWritten } from "./sealed-cases.ts";
import { WITHHELD_HINT } from "../integrity/sealed-files.ts";

export interface Dataset<Bytes extends Snapshot = Snapshot> {
  readonly name: string;
  readonly snapshot: Bytes;
  readonly plan: Plan;
  readonly environments: readonly Environment[];
}

/** What running and grading take. It is provisional unless its snapshot has a pin. */
export type VerifiedDataset = Dataset<VerifiedSnapshot>;

export interface Environment {
  readonly name: string;
  readonly hash: Hash;
  readonly definition: EnvironmentFile;
  readonly evidenceFiles: EvidenceFiles;
  /** Of evidence in a service, once `start` has taken it. */
  readonly fingerprint?: FingerprintFile;
  /** In file order. */
  readonly cases: readonly PlacedCase[];
  readonly briefs: readonly PlacedBrief[];
  /** What drafting has made of them, and of briefs that are gone. */
  readonly provenance: readonly Provenance[];
  /** What stops this environment from validating. The others go on without it. */
  readonly problems: Problem[];
}

export interface PlacedCase {
  readonly caseId: string;
  readonly taskHash: Hash;
  readonly content: Case;
  readonly environment: string;
  /** Relative to the dataset's folder. */
  readonly path: string;
  readonly line: number;
  /** Some of its values are sealed and not here. It can be read and resolved, but never graded. */
  readonly isWithheld?: true;
}

export interface PlacedBrief {
  readonly caseId: string;
  readonly hash: Hash;
  readonly content: Brief;
  /** Relative to the dataset's folder. */
  readonly path: string;
}

export function caseHash(content: Case): Hash {
  return contentKey("case", asWritten(content));
}

/** Names what the runs are held to, wherever its cases lie and in whatever order. */
export function criteriaHash(cases: readonly PlacedCase[]): Hash {
  const byCase = cases.map(({ caseId, content }) => [caseId, asWritten(content).truth.criteria]);
  return contentKey("criterion", Object.fromEntries(byCase));
}

export function allCases({ environments }: Dataset): PlacedCase[] {
  // On Node 20, `flatMap` takes twenty times as long.
  return new Array<PlacedCase>().concat(...environments.map(({ cases }) => cases));
}

const indexes = new WeakMap<object, ReadonlyMap<string, PlacedCase>>();

export function casesById(holder: Dataset | Environment): ReadonlyMap<string, PlacedCase> {
  const environments = "cases" in holder ? [holder] : holder.environments;
  const indexed = (environments.length === 1 && environments[0]?.cases) || environments;
  const known = indexes.get(indexed);
  if (known) return known;
  const index = new Map<string, PlacedCase>();
  for (const { cases } of environments)
    for (const placed of cases) index.set(placed.caseId, placed);
  indexes.set(indexed, index);
  return index;
}

export function environmentNamed(dataset: Dataset, name: string): Environment {
  const environment = dataset.environments.find((candidate) => candidate.name === name);
  if (environment) return environment;
  const known = dataset.plan.environments.join(", ");
  throw new GroundsealError(
    "not-found",
    `${dataset.name} has no environment ${name}.`,
    `Choose one of: ${known}.`,
  );
}

/** The environment that is named, or else all of them. */
export function namedOrAllEnvironments(
  dataset: Dataset,
  name: string | undefined,
): readonly Environment[] {
  return name === undefined ? dataset.environments : [environmentNamed(dataset, name)];
}

/** The environment that `--environment` names, or else the dataset's only one. */
export function chosenEnvironment(dataset: Dataset, given?: string): Environment {
  const names = dataset.plan.environments;
  const name = given ?? (names.length === 1 ? names[0] : undefined);
  if (name !== undefined) return environmentNamed(dataset, name);
  const hint = `Add --environment with one of: ${names.join(", ")}.`;
  throw new GroundsealError("usage", `${dataset.name} has several environments.`, hint);
}

export function caseNamed(dataset: Dataset, caseId: string): PlacedCase {
  const found = allCases(dataset).find((candidate) => candidate.caseId === caseId);
  if (found) return found;
  const hint = `\`groundseal disputes ${dataset.name}\` shows the ids of the disputed cases.`;
  throw new GroundsealError(
    "not-found",
    `${dataset.name} has no case ${JSON.stringify(caseId)}.`,
    hint,
  );
}

export function requireValid(environments: readonly Environment[]): void {
  const problems = environments.flatMap((environment) => environment.problems);
  if (problems.length === 0) return;
  if (problems.some(({ code }) => code === WITHHELD)) {
    const summary = "what is kept out of git is not all here, and nothing is graded without it.";
    throw errorWithProblems("changed", summary, problems, WITHHELD_HINT);
  }
  const summary = `The dataset has ${plural(problems.length, "problem")}.`;
  throw errorWithProblems("invalid-input", summary, problems, "Correct the files and try again.");
}

/** The message of the problem that an environment has neither a case nor a brief. */
export const NO_CASE = "holds no case";

/** Evidence can be looked at before its first case is written, and without its cases' sealed values. */
export function requireQueryable({ snapshot }: Dataset, environment: Environment): void {
  const problems = environment.problems.filter(({ message }) => message !== NO_CASE);
  const check = lacksEvidence(snapshot, environment.name) ? requireValid : requireReviewable;
  check([{ ...environment, problems }]);
}

/** The code of the problem that external files, or sealed values, are not here. */
export const WITHHELD = "withheld";

export function isWithheld({ problems }: Environment): boolean {
  return problems.some(({ code }) => code === WITHHELD);
}

/** Whether only the hashes of an environment's external files are here. */
export function lacksEvidence(snapshot: Snapshot, environment: string): boolean {
  return [...snapshot.outside.absent].some((path) => path.startsWith(`${environment}/`));
}

/** Disputes are read and resolved without what is withheld. */
export function requireReviewable(environments: readonly Environment[]): void {
  requireValid(
    environments.map((environment) => ({
      ...environment,
      problems: environment.problems.filter(({ code }) => code !== WITHHELD),
    })),
  );
}

export const PROVENANCE_FOLDER = "hidden/drafts";

/** Relative to the environment's folder. */
export function provenancePath(caseId: string): string {
  return `${PROVENANCE_FOLDER}/${caseId}.json`;
}

export function provenanceOf({ provenance }: Environment, caseId: string): Provenance | undefined {
  return provenance.find((record) => record.case === caseId);
}

/** The model families that wrote truth for an environment, or for one of its cases. */
export function drafterFamiliesOf({ provenance }: Environment, caseId?: string): string[] {
  const families = provenance
    .filter((record) => record.case === (caseId ?? record.case))
    .flatMap(({ draft }) => (draft && draft.by !== "code" ? draft.by.family : []));
  return unique(families).sort();
}

/** The files that drafting has written for a case, or had begun to. */
export function draftedPaths(record: Provenance | undefined): string[] {
  return Object.keys({ ...record?.draft?.files, ...record?.writing });
}
