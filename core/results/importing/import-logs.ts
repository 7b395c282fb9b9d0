import type { RunsImported } from "../../../schemas/import.ts";
import { casesById, type PlacedCase } from "../../dataset/cases.ts";
import { GroundsealError } from "../../base/errors.ts";
import type { Log, Warn } from "../traces/formats/format.ts";
import { ingestLog, storedLog } from "../traces/storage/sources.ts";
import { checkName, listDatasets, type Workspace } from "../../base/workspace.ts";
import { addCases, caseFinder, hasJudge, type KnownCases } from "./logs/join-cases.ts";
import { Findings } from "./logs/findings.ts";
import { loggedCases, type LoggedCase } from "./logs/logged-cases.ts";
import {
  accountOfTrace,
  readLogs,
  type LoggedRun,
  type LogReading,
  type ReadLog,
} from "./logs/logged-runs.ts";
import type { ImportLogsOptions } from "./options.ts";
import { scoredBy } from "./logs/logged-criteria.ts";
import { newRuns } from "./logs/place-runs.ts";
import { resolvedCases } from "../../dataset/editing.ts";
import { settleFamilies } from "./runs/families.ts";
import { attemptedRun, importedVariant } from "../../running/runs.ts";
import type { RunWriter } from "../../base/store.ts";
import { readTraces } from "../traces/formats/index.ts";
import { openValidDataset } from "../../grading/datasets.ts";

interface KeptLog {
  id: string;
  log: Log;
  runs: readonly LoggedRun[];
}

type Tasks = ReadonlyMap<string, PlacedCase>;

/**
 * Stores the runs in other harnesses' logs, and the logs themselves. Each is read twice, so that
 * an error in any of them adds nothing, and no more than one trace is ever held.
 */
export async function importLogs(
  workspace: Workspace,
  options: ImportLogsOptions,
): Promise<RunsImported> {
  const { dataset, withCases, families = new Map<string, string>() } = options;
  requireCoherent(options);
  const isNew = withCases && !(await listDatasets(workspace)).includes(dataset);
  const present = isNew ? undefined : await openValidDataset(workspace, dataset);
  const before: Tasks = present ? casesById(present) : new Map();
  const warnings: string[] = [];
  const findings = new Findings();
  const warn = (warning: string): number => warnings.push(warning);
  const dropped = await resolvedCases(workspace, dataset);
  const isJudged = withCases === true && (await hasJudge(workspace, options));
  const reading = { ...options, hash: present?.snapshot.hash };
  const { logs, cases, joined } = await readAndJoin(reading, {
    before,
    dropped,
    isJudged,
    findings,
    warn,
  });
  const store = await workspace.store();
  const fresh = await store.addRuns(dataset, (writer) =>
    newRuns(joined, { store, writer, tasks: before, options, findings }),
  );
  findings.requireNoProblems();
  const names = new Map([...joined.keys()].map(({ variant = "" }) => [variant, undefined]));
  const { variants, notes } = settleFamilies(names, families, await store.variants(dataset));

  const added = cases && (await addCases(workspace, cases, options));
  const tasks = added ? casesById(await openValidDataset(workspace, dataset)) : before;
  const kept: KeptLog[] = [];
  for (const { log, format, runs: logged } of logs) {
    const { source } = await ingestLog(store, log, format);
    kept.push({ id: source.id, log: await storedLog(store, source.id), runs: logged });
  }
  await store.addRuns(dataset, async (writer) => {
    for (const log of kept) await writeRuns(writer, log, fresh, tasks);
    for (const variant of variants) await writer.putVariant(variant);
  });
  return {
    dataset,
    imported: fresh.size,
    duplicates: joined.size - fresh.size,
    skipped: logs.flatMap(({ runs }) => runs).length - joined.size,
    variants: variants.map(({ name, family }) => ({ name, family })),
    sources: kept.map(({ id }, index) => ({ id, file: logs[index]?.log.name ?? "" })),
    ...(added && { cases: added }),
    notes: [...warnings, ...(added?.notes ?? []), ...findings.notes, ...notes],
  };
}

interface Joining {
  before: Tasks;
  dropped: ReadonlySet<string>;
  isJudged: boolean;
  findings: Findings;
  warn: Warn;
}

/** Unless the logs bring their own cases, each run is joined as soon as it is read. */
async function readAndJoin(
  options: LogReading,
  { before, dropped, isJudged, findings, warn }: Joining,
): Promise<{ logs: ReadLog[]; cases?: LoggedCase[]; joined: Map<LoggedRun, string> }> {
  const joined = new Map<LoggedRun, string>();
  function joinerFor(incoming: readonly LoggedCase[]): (run: LoggedRun) => void {
    const caseOf = caseFinder(knownCases(before, incoming, dropped), options, findings);
    return (run) => {
      const id = caseOf(run);
      if (id !== undefined) joined.set(run, id);
      run.asked = undefined;
    };
  }
  if (!options.withCases) return { logs: await readLogs(options, warn, joinerFor([])), joined };

  const all: LoggedRun[] = [];
  const logs = await readLogs(options, warn, (run) => all.push(run));
  const terms = { ...options, hasJudge: isJudged, present: before };
  const { cases, runs } = loggedCases(all, terms, findings);
  findings.requireNoProblems();
  if (cases.length === 0) throw noCases(options);
  runs.forEach(joinerFor(cases));
  return { logs, cases, joined };
}

function requireCoherent({ dataset, check, judge, withCases }: ImportLogsOptions): void {
  checkName("dataset", dataset);
  if ((check ?? judge) === undefined || withCases) return;
  const hint = "See `groundseal import runs --help`.";
  throw new GroundsealError("usage", "--check and --judge need --with-cases.", hint);
}

function noCases({ files }: ImportLogsOptions): GroundsealError {
  return new GroundsealError(
    "invalid-input",
    `No run in ${files.join(", ")} has both a task and a key.`,
    "Add the cases with `groundseal import cases`, and leave out --with-cases.",
  );
}

/** The cases as they will be. One that a resolution dropped does not come back. */
function knownCases(
  present: Tasks,
  incoming: readonly LoggedCase[],
  resolved: ReadonlySet<string>,
): KnownCases {
  const tasks = new Map<string, string>();
  for (const { id, task } of incoming) if (!resolved.has(id)) tasks.set(id, task);
  for (const [id, { content }] of present) tasks.set(id, content.task.input);
  return { tasks, dropped: resolved };
}

async function writeRuns(
  writer: RunWriter,
  { id, log, runs }: KeptLog,
  fresh: ReadonlyMap<LoggedRun, string>,
  tasks: ReadonlyMap<string, PlacedCase>,
): Promise<void> {
  if (!runs.some((run) => fresh.has(run))) return;
  let index = 0;
  for await (const trace of readTraces(log, () => undefined)) {
    const checked = runs[index++];
    if (checked && !fresh.has(checked)) continue;
    const task = checked && tasks.get(fresh.get(checked) ?? "");
    if (!checked || !task) throw overtaken(log);
    const { caseId, taskHash } = task;
    const variantHash = importedVariant(checked.variant ?? "", "").hash;
    const slot = { caseId, taskHash, variantHash, round: checked.round };
    // The account is part of a run's id, so it holds the log's results only where they decide.
    const isLogged = task.content.truth.criteria.some(({ check }) => check === "logged");
    const account = { ...accountOfTrace(trace, id), ...(isLogged && { scored: scoredBy(trace) }) };
    const run = attemptedRun({ ...slot, id: account.claim }, trace, account);
    const isFilled = (await writer.earlierRuns(slot)).some((other) => other.taskHash === taskHash);
    if (run.outputHash !== checked.outputHash || (isFilled && run.outcome !== "harness-fault"))
      throw overtaken(log);
    await writer.addRun(run, account);
  }
}

function overtaken({ name }: Log): GroundsealError {
  const message = `${name} or the dataset changed during the import. No run was imported.`;
  return new GroundsealError("invalid-input", message, "Import it again.");
}
