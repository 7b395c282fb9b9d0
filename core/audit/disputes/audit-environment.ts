import type { Audit, VerdictTally } from "../../../schemas/audit.ts";
import type { Task } from "../../../schemas/case.ts";
import { hasKey, type Criterion } from "../../../schemas/criterion.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { withRulings } from "../council/with-rulings.ts";
import {
  requireValid,
  type Dataset,
  type Environment,
  type VerifiedDataset,
} from "../../dataset/cases.ts";
import { gradeCases } from "../../grading/grades.ts";
import { currentTerms, plannedJudge, tallyVerdicts } from "../../grading/judges.ts";
import {
  certificatesOf,
  newestAudit,
  readRecords,
  type Authentic,
  type RecordedAudit,
} from "../../base/records.ts";
import { inTurns } from "../../base/system.ts";
import { checkSanity } from "../sanity/check-sanity.ts";
import { fillingCache, readingOnce, type Workspace } from "../../base/workspace.ts";
import { mapCases } from "../memos/case-memo.ts";
import { auditOfRuns, originOf, stillRaised } from "./carried-disputes.ts";
import { carryOver } from "./carry-over.ts";
import { factsOf } from "./case-facts.ts";
import { asksForValue } from "./commitments.ts";
import { falseTruths, falseTruthsIn, speaksOfEvidence } from "./false-truth.ts";
import { reviewingPopulation, type CarriedBallots } from "./findings.ts";
import { repeatedOptions } from "./key-defects.ts";
import { holdsRuns, runsDigest } from "./runs-digest.ts";
import { sampleUndisputed } from "./sample.ts";
import {
  openRunsCollector,
  type AuditOptions,
  type RunsCollector,
  type CollectedRuns,
} from "./runs-collector.ts";
import { countedStore } from "../../running/runs.ts";
import { recordAudit } from "./record-audit.ts";

/** Reads the values that rejected replies commit to, and options that occur twice. */
const READS_VALUES = 2;
/** Holds facts and citations against the evidence. */
const SEARCHES_EVIDENCE = 3;
const METHOD = SEARCHES_EVIDENCE;

/** What the store holds that an audit would read. */
export interface StoredWork {
  /** Undefined if it holds none of the environment's runs. */
  runsDigest: Hash | undefined;
  verdicts: VerdictTally | undefined;
}

export interface PendingAudit {
  /** The cases that `add` has to be given. Both are absent if a record speaks for the runs. */
  wanted?: RunsCollector["wanted"];
  add?: RunsCollector["add"];
  conclude: () => Promise<RecordedAudit | Audit>;
}

export async function storedWorkOf(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
): Promise<StoredWork> {
  return {
    runsDigest: await runsDigest({ workspace, dataset, environment }),
    verdicts: await verdictsOf(workspace, dataset, environment),
  };
}

async function verdictsOf(
  workspace: Workspace,
  dataset: Dataset,
  { cases }: Environment,
): Promise<VerdictTally | undefined> {
  const [store, judge] = await Promise.all([
    countedStore(workspace, dataset),
    plannedJudge(workspace, dataset),
  ]);
  return judge && tallyVerdicts({ store, dataset: dataset.name, judge, cases });
}

/**
 * Where there are no runs to compare it with, an audit stands. One that lacks verdicts is not
 * current, even if nothing has changed since.
 */
export function isAuditCurrent(audit: Audit, stored: StoredWork): boolean {
  if (audit.verdicts?.missing) return false;
  if (stored.runsDigest === undefined) return true;
  return (
    audit.runsDigest === stored.runsDigest && audit.verdicts?.digest === stored.verdicts?.digest
  );
}

/**
 * Whether an audit's method may have missed disputes. It stays valid, but unless someone has
 * certified on it, `disputes` and `start` look at the runs again.
 */
export function isMethodOutdated(
  audit: Audit,
  environment: Environment,
  statements: readonly Authentic[],
): boolean {
  const { method = 1 } = audit;
  const isMissed = (one: Criterion, task: Task): boolean =>
    speaksOfEvidence(one) ||
    (method < READS_VALUES &&
      (asksForValue(one) || (hasKey(one) && repeatedOptions(one, task).length > 0)));
  return (
    method < METHOD &&
    certificatesOf(statements, environment, audit.terms).length === 0 &&
    environment.cases.some(({ content: { task, truth } }) =>
      truth.criteria.some((one) => isMissed(one, task)),
    )
  );
}

/** The newest record of the environment as it is, under the plan and the judge as they are. */
export async function recordedAudit(
  workspace: Workspace,
  dataset: Dataset,
  environment: Environment,
): Promise<RecordedAudit | undefined> {
  const terms = await currentTerms(workspace, dataset);
  const state = { environmentHash: environment.hash, terms };
  return newestAudit(workspace, dataset.name, environment.name, state);
}

/** Audits an environment and records the result, unless a record already says the same. */
export async function auditEnvironment(
  opened: Workspace,
  dataset: VerifiedDataset,
  environment: Environment,
  options: AuditOptions = {},
): Promise<RecordedAudit> {
  const workspace = readingOnce(fillingCache(opened));
  const audit = await currentAudit(workspace, dataset, environment, {
    ...options,
    runsModules: true,
  });
  if ("id" in audit) return audit;
  const sanity = await checkSanity(workspace, dataset, environment, options);
  return recordAudit(workspace, dataset, { ...audit, sanity });
}

/** The recorded audit if it covers the store's runs, and otherwise a new one, not yet recorded. */
export async function currentAudit(
  workspace: Workspace,
  dataset: VerifiedDataset,
  environment: Environment,
  { onProgress, runsModules }: AuditOptions = {},
): Promise<RecordedAudit | Audit> {
  const { wanted = [], add, conclude } = await beginAudit(workspace, dataset, environment);
  const options = { onProgress, runsModules };
  if (add)
    for await (const graded of gradeCases(workspace, dataset, wanted, options)) await add(graded);
  return conclude();
}

/** `currentAudit` in two steps, for a caller that grades the cases anyway. */
export async function beginAudit(
  workspace: Workspace,
  dataset: VerifiedDataset,
  environment: Environment,
): Promise<PendingAudit> {
  requireValid([environment]);
  const store = await countedStore(workspace, dataset);
  const terms = await currentTerms(workspace, dataset);
  const recorded = await recordedAudit(workspace, dataset, environment);
  const hasRuns = await holdsRuns(store, dataset, environment);
  const verdicts = await verdictsOf(workspace, dataset, environment);
  const { statements } = await readRecords(workspace, dataset.name, dataset.snapshot.signersFile);
  const stands = async (audit: Audit): Promise<boolean> =>
    !hasRuns ||
    (!isMethodOutdated(audit, environment, statements) &&
      audit.verdicts?.digest === verdicts?.digest &&
      audit.runsDigest ===
        (await runsDigest({ workspace, dataset, environment }, audit.coverage.runs)));
  if (recorded && (await stands(recorded))) return { conclude: () => Promise.resolve(recorded) };

  const previous = hasRuns
    ? undefined
    : await auditOfRuns(workspace, dataset.name, environment.name);
  const auditOf = async (collected: CollectedRuns & CarriedBallots): Promise<Audit> => {
    // New runs change nothing that the evidence says, so it is not searched again.
    const untrue =
      recorded && (recorded.method ?? 1) >= SEARCHES_EVIDENCE
        ? falseTruthsIn(recorded)
        : await falseTruths(workspace, dataset, environment);
    const facts = await mapCases({ workspace, dataset, environment }, "cases", factsOf);
    const {
      panel,
      votes,
      findings: found,
    } = await inTurns(
      reviewingPopulation(environment.cases, collected, dataset.plan, untrue, facts),
    );
    const findings = previous ? stillRaised(found, previous) : found;
    return withRulings(workspace, dataset, environment, {
      format: 1,
      // An earlier audit's answers stay grouped as its method grouped them.
      method: previous ? previous.method : METHOD,
      dataset: dataset.name,
      environment: environment.name,
      environmentHash: environment.hash,
      datasetHash: dataset.snapshot.hash,
      terms,
      fingerprint: environment.fingerprint,
      verdicts: verdicts && (previous?.verdicts ?? verdicts),
      runsDigest: collected.runsDigest,
      ...(previous && { carriedFrom: originOf(previous) }),
      coverage: collected.coverage,
      panel,
      sample: {
        passes: collected.sampledPasses,
        undisputed: sampleUndisputed(environment, findings),
      },
      tasks: facts.map(({ mark }) => mark),
      votes,
      findings,
    });
  };
  if (previous) return { conclude: () => auditOf(carryOver(previous, environment)) };
  const { wanted, add, close } = await openRunsCollector(workspace, dataset, environment);
  return { wanted, add, conclude: async () => auditOf(await close()) };
}
