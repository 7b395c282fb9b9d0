import { parse, posix } from "node:path";
import type { CasesImported } from "../../../schemas/import.ts";
import { unique } from "../../base/system/collections.ts";
import { checkName } from "../../base/workspace/layout.ts";
import { withDatasetLock, type Workspace } from "../../base/workspace/workspace.ts";
import { compareCase, type Change } from "../../dataset/importing/compare-cases.ts";
import { readExisting, type Existing } from "../../dataset/importing/existing.ts";
import { judgeToPlan } from "./judged.ts";
import type { ImportCasesOptions } from "./options.ts";
import { readCases } from "./read-cases.ts";
import { EnvironmentNames } from "../../dataset/importing/environment-names.ts";
import { safeName } from "../../dataset/importing/safe-names.ts";
import { writeCases, type ComparedCase } from "../../dataset/importing/write-cases.ts";
import { resolvedCases } from "../../dataset/importing/resolved-cases.ts";
import { readRowOrders } from "../../dataset/importing/row-order.ts";
import { noteOn } from "../../dataset/importing/source.ts";
import type { IncomingCases } from "../../dataset/importing/compare-cases.ts";

export type { ImportCasesOptions };

const DEFAULT_ENVIRONMENT = "default";
const CONFLICT_HINT =
  "Use --replace to overwrite cases that are already there, or --id-prefix to add these as new ones.";

/** Adds a file's cases to a dataset, which it makes if need be. A file with errors adds nothing. */
export async function importCases(
  workspace: Workspace,
  options: ImportCasesOptions,
): Promise<CasesImported> {
  checkName("dataset", options.dataset);
  if (options.environment !== undefined) checkName("environment", options.environment);
  return importIncoming(workspace, await readCases(options), options, CONFLICT_HINT);
}

export function importIncoming(
  workspace: Workspace,
  incoming: IncomingCases,
  options: ImportCasesOptions,
  conflictHint: string,
): Promise<CasesImported> {
  return withDatasetLock(workspace, options.dataset, () =>
    addCases(workspace, incoming, options, conflictHint),
  );
}

async function addCases(
  workspace: Workspace,
  { source, cases: incoming, notes }: IncomingCases,
  options: ImportCasesOptions,
  conflictHint: string,
): Promise<CasesImported> {
  const { dataset, file, replace = false } = options;
  const existing = await readExisting(workspace, dataset);
  const comparison = { existing, resolved: await resolvedCases(workspace, dataset), replace };
  const names = new EnvironmentNames(existing.environments);
  const cases = incoming.map((one): ComparedCase => {
    const named = one.environment && names.nameFor(one.environment);
    const change = compareCase({ ...one, environment: named }, comparison);
    const current = existing.cases.get(one.id)?.environment;
    return {
      ...one,
      change,
      environment: current ?? (named || names.nameFor(DEFAULT_ENVIRONMENT)),
    };
  });
  const linesOf = (kind: Change["kind"]): number[] =>
    cases.filter(({ change }) => change.kind === kind).map(({ line }) => line);

  for (const { line, change } of cases) {
    if (change.kind === "conflict") source.reject(line, change.message);
  }
  source.requireNoProblems(linesOf("conflict").length > 0 ? conflictHint : undefined);
  const stem = await stemOf(file, existing, cases);
  const judging = await judgeToPlan(workspace, existing, options);
  const written = await writeCases(workspace, existing, stem, cases, judging.judge);

  const replaced = linesOf("replace").length;
  const imported = linesOf("add").length + replaced;
  return {
    dataset,
    imported,
    replaced,
    skipped: cases.length - imported + source.blankLines.length,
    environments: unique(cases.map(({ environment }) => environment)),
    written,
    notes: [
      ...notes,
      ...judging.notes,
      ...names.notes,
      ...noteOn(linesOf("resolved"), "case", "skipped, to keep what a signed resolution decided"),
    ],
  };
}

/**
 * The name that a file's cases are kept under, in the letter case that the dataset may already have.
 * Another file of the same name, which shares no case with the first, gets a number.
 */
export async function stemOf(
  file: string,
  { snapshot }: Existing,
  cases: readonly ComparedCase[],
): Promise<string> {
  const orders = await readRowOrders(snapshot);
  const ids = new Set(cases.map(({ id }) => id));
  const known = [...snapshot.files.keys()]
    .filter((path) => /^[^/]+\/(cases|imports)\//.test(path))
    .map((path) => posix.parse(path).name);
  const base = safeName(parse(file).name);
  for (let number = 1; ; number++) {
    const wanted = number === 1 ? base : `${base}-${number}`;
    const stem = known.find((name) => name.toLowerCase() === wanted.toLowerCase()) ?? wanted;
    const earlier = orders.get(stem);
    if (!earlier || [...earlier.values()].some((id) => ids.has(id))) return stem;
  }
}
