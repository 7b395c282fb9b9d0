import type { CasesImported } from "../../../schemas/import.ts";
import type { Workspace } from "../../base/workspace.ts";
import {
  compareCases,
  countChanges,
  importer,
  linesOf,
  noteOn,
  readComparison,
  requireNoConflicts,
  stemOf,
  writeCases,
  type Importer,
  type IncomingCases,
} from "../../dataset/editing.ts";
import { betterCheckNotes } from "./better-check.ts";
import { judgeToPlan } from "./judged.ts";
import type { ImportCasesOptions } from "./options.ts";
import { readCases } from "./read-cases.ts";

const CONFLICT_HINT =
  "Use --replace to overwrite cases that are already there, or --id-prefix to add these as new ones.";

/** Adds a file's cases to a dataset, which it makes if need be. A file with errors adds nothing. */
export const importCases: Importer<ImportCasesOptions, CasesImported> = importer({
  async read(options) {
    const incoming = await readCases(options);
    return { ...incoming, notes: [...incoming.notes, ...betterCheckNotes(incoming.cases)] };
  },
  write: addIncoming,
});

/** The caller holds the dataset's lock. */
export async function addIncoming(
  workspace: Workspace,
  { source, cases: incoming, notes }: IncomingCases,
  options: ImportCasesOptions,
  conflictHint = CONFLICT_HINT,
): Promise<CasesImported> {
  const comparison = await readComparison(workspace, options);
  const { existing } = comparison;
  const { cases, notes: renamed } = compareCases(incoming, comparison);
  requireNoConflicts(source, cases, conflictHint);
  const stem = await stemOf(options.file, existing, cases);
  const judging = await judgeToPlan(workspace, existing, options);
  const resolved = linesOf(cases, "resolved");
  return {
    dataset: options.dataset,
    ...countChanges(cases, source.blankLines.length),
    written: await writeCases(workspace, existing, stem, cases, judging.judge),
    notes: [
      ...notes,
      ...judging.notes,
      ...renamed,
      ...noteOn(resolved, "case", "skipped, to keep what a signed resolution decided"),
    ],
  };
}
