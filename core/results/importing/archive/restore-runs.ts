import type { ArchivedRun } from "../../../../schemas/export.ts";
import type { RunsImported } from "../../../../schemas/import.ts";
import type { Hash } from "../../../../schemas/primitives.ts";
import type { Variant } from "../../../../schemas/run.ts";
import { GroundsealError } from "../../../base/errors.ts";
import type { ImportRunsOptions } from "../options.ts";
import { noteOn } from "../../../dataset/editing.ts";
import { derivedRun } from "../../../running/runs.ts";
import type { ArchiveWriter, VariantState } from "../../../base/store.ts";
import { quote } from "../../../base/values.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { judgeGraders, type JudgeGraders } from "../../exporting/runs/export-runs.ts";
import { firstGrader } from "../../../grading/checks.ts";
import { badArchive, readArchive } from "./read-archive.ts";
import { openValidDataset } from "../../../grading/datasets.ts";

const RESHAPING = [
  "caseColumn",
  "idPrefix",
  "outputColumn",
  "variant",
  "round",
  "families",
  "wide",
  "ignore",
  "countEmpty",
  "byRow",
  "rowsOf",
  "rebind",
] as const satisfies (keyof ImportRunsOptions)[];

interface Restoration {
  file: string;
  writer: ArchiveWriter;
  gradersOf: JudgeGraders;
  firstGradersOf: JudgeGraders;
  variants: Map<Hash, Variant>;
  imported: number;
  duplicates: number;
  /** The lines that each note is about. */
  lines: Record<
    "stale" | "unchecked" | "foreignVerdicts" | "olderVerdicts" | "displaced",
    number[]
  >;
}

/** Adds what `exportRuns` wrote, in one transaction. A file with any fault adds nothing. */
export async function restoreRuns(
  workspace: Workspace,
  options: ImportRunsOptions,
): Promise<RunsImported> {
  const { file, onProgress } = options;
  if (RESHAPING.some((option) => options[option])) {
    throw new GroundsealError(
      "usage",
      `${file} is an export of runs, which is imported as it is.`,
      "Leave out every option but --dataset.",
    );
  }
  const dataset = await openValidDataset(workspace, options.dataset);
  const store = await workspace.store();
  const gradersOf = await judgeGraders(workspace, dataset);
  const firstGradersOf = await judgeGraders(workspace, dataset, firstGrader);
  const known = await store.archivedVariants(dataset.name);

  return store.restore(dataset.name, async (writer) => {
    const lines = {
      stale: [],
      unchecked: [],
      foreignVerdicts: [],
      olderVerdicts: [],
      displaced: [],
    };
    const work: Restoration = {
      file,
      writer,
      gradersOf,
      firstGradersOf,
      variants: new Map(),
      imported: 0,
      duplicates: 0,
      lines,
    };
    for await (const [entry, line] of readArchive(file)) {
      if (entry.kind === "header" && entry.dataset !== dataset.name) {
        const message = `these are runs of ${entry.dataset}, not of ${dataset.name}`;
        throw badArchive(file, line, message, `Import them with --dataset ${entry.dataset}.`);
      }
      if (entry.kind === "variant") await restoreVariant(work, entry, known, line);
      if (entry.kind === "run") await restoreRun(work, entry, line);
      if (line % 100 === 0) onProgress?.(line);
    }
    return { dataset: dataset.name, ...summarise(work) };
  });
}

/** The state that counts here under a name goes on counting. */
async function restoreVariant(
  { writer, variants, lines }: Restoration,
  { variant, superseded }: VariantState,
  known: readonly VariantState[],
  line: number,
): Promise<void> {
  variants.set(variant.hash, variant);
  const same = known.find((state) => state.variant.hash === variant.hash);
  const current = known.find((state) => state.variant.name === variant.name && !state.superseded);
  const isDisplaced = current !== undefined && current !== same;
  if (isDisplaced && !superseded) lines.displaced.push(line);
  if (!same) await writer.putState({ variant, superseded: superseded || isDisplaced });
  // Runs that were made without a sandbox mark their variant wherever they go.
  else if (variant.isolation === "none")
    await writer.putState({ ...same, variant: { ...same.variant, isolation: "none" } });
}

async function restoreRun(work: Restoration, entry: ArchivedRun, line: number): Promise<void> {
  const { file, writer, lines } = work;
  const variant = work.variants.get(entry.variantHash);
  if (!variant) throw badArchive(file, line, "no line above describes this run's variant");
  const run = derivedRun(entry, entry.account);
  if (run.id !== entry.id)
    throw badArchive(file, line, "this run was changed: it does not match its id");
  if (entry.account && entry.account.claim === undefined) lines.unchecked.push(line);

  const { serial, counted, isNew } = await writer.restoreRun(run, entry.account);
  if (counted !== entry.counted) {
    const message = `another run of ${quote(variant.name)} counts for case ${quote(run.caseId)} in round ${run.round}`;
    throw badArchive(
      file,
      line,
      message,
      "A stored run never changes. Import the file in a fresh clone.",
    );
  }
  work[isNew ? "imported" : "duplicates"] += 1;

  const graders = work.gradersOf(run);
  if (!graders) lines.stale.push(line);
  for (const [criterionKey, grade] of Object.entries(entry.verdicts ?? {})) {
    const isCurrent = graders?.has(criterionKey);
    const isOlder = !isCurrent && work.firstGradersOf(run)?.has(criterionKey);
    if (isOlder) lines.olderVerdicts.push(line);
    // Under any other key, a file could hand in grades that code has to decide.
    if (isCurrent || isOlder) await writer.restoreGrade(serial, criterionKey, grade);
    else lines.foreignVerdicts.push(line);
  }
}

function summarise({
  imported,
  duplicates,
  variants,
  lines,
}: Restoration): Omit<RunsImported, "dataset"> {
  const families = new Map([...variants.values()].map(({ name, family }) => [name, family]));
  return {
    imported,
    duplicates,
    skipped: 0,
    variants: [...families].map(([name, family]) => ({ name, family })),
    notes: [
      ...noteOn(lines.stale, "run", "kept but not counted, as the task is not in the dataset now"),
      ...noteOn(lines.unchecked, "run", "without a claim, so the id was not checked"),
      ...noteOn(
        lines.foreignVerdicts,
        "verdict",
        "left out, as the judge or criterion differs here",
      ),
      ...noteOn(
        lines.olderVerdicts,
        "verdict",
        "read by an older groundseal, which took a quoted or doubted verdict for the judge's own; upgrade where the judge ran, and export again",
      ),
      ...noteOn(
        lines.displaced,
        "variant",
        "kept as an earlier state, as another of that name counts here",
      ),
    ],
  };
}
