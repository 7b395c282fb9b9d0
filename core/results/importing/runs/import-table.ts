import type { RunsImported } from "../../../../schemas/import.ts";
import { casesById, type Dataset } from "../../../dataset/cases.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { quote } from "../../../base/values.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { noteOn, Source } from "../../../dataset/editing.ts";
import { longForm, suspectColumnNotes, wideForm, type Form } from "./answers.ts";
import { settleFamilies } from "./families.ts";
import { CASE_COLUMNS, chooseJoin, type Join } from "./join.ts";
import type { ImportRunsOptions } from "../options.ts";
import { RunIntake, STALE_NOTE } from "./run-intake.ts";
import { openValidDataset } from "../../../grading/datasets.ts";

const COLUMNS_HINT =
  "Name the columns with --case, --output and --variant, or use --wide if each variant has a column.";

const CONFLICT_HINT =
  "A stored run never changes. Give new attempts their own round (a `round` column, or --round) or variant.";

interface Reading {
  dataset: Dataset;
  wasCase: (caseId: string) => Promise<boolean>;
  source: Source;
  form: Form;
  join: Join;
  options: ImportRunsOptions;
}

/** Stores the runs in a table of answers. */
export async function importTable(
  workspace: Workspace,
  options: ImportRunsOptions,
): Promise<RunsImported> {
  const reading = await prepare(workspace, options);
  const { dataset, source, form, join } = reading;
  const store = await workspace.store();
  const stored = await store.variants(dataset.name);

  return store.addRuns(dataset.name, async (writer) => {
    const intake = new RunIntake(writer, source, options.rebind ?? false);
    const { dropped, empty } = await takeRows(reading, intake);
    source.requireColumns([join.column ?? [], form.required].flat(), COLUMNS_HINT);
    source.requireNoProblems(intake.hasConflicts ? CONFLICT_HINT : undefined);

    const { variants, notes } = settleFamilies(
      intake.families,
      options.families ?? new Map(),
      stored,
    );
    for (const variant of variants) await writer.putVariant(variant);
    return {
      dataset: dataset.name,
      imported: intake.imported,
      duplicates: intake.duplicates,
      skipped: dropped.length + empty.length,
      variants: variants.map(({ name, family }) => ({ name, family })),
      notes: [
        ...source.notes,
        ...join.notes,
        ...notes,
        ...(options.wide ? suspectColumnNotes(intake.families.keys()) : []),
        ...noteOn(dropped, "answer", "skipped, as the case was dropped"),
        ...noteOn(empty, "empty cell", "taken as not run; --count-empty counts them as no answer"),
        ...noteOn(intake.staleLines, "output", STALE_NOTE),
      ],
    };
  });
}

async function prepare(workspace: Workspace, options: ImportRunsOptions): Promise<Reading> {
  requireCoherent(options);
  const dataset = await openValidDataset(workspace, options.dataset);
  const form = options.wide ? wideForm(options) : longForm(options);
  const caseColumns = options.caseColumn === undefined ? CASE_COLUMNS : [options.caseColumn];
  const columns = [...caseColumns, ...form.columns];
  const source = new Source(options.file, columns, options);
  const join = await chooseJoin(dataset, source, options);
  // Finding these takes every signature's check, and most files name only the present cases.
  let former: Set<string> | undefined;
  async function wasCase(caseId: string): Promise<boolean> {
    former ??= await (await import("./former-cases.ts")).formerCases(workspace, dataset);
    return former.has(caseId);
  }
  return { dataset, wasCase, source, form, join, options };
}

function requireCoherent({ wide, ignore = [], variant, outputColumn }: ImportRunsOptions): void {
  const hint = "See `groundseal import runs --help`.";
  if (!wide && ignore.length > 0)
    throw new GroundsealError("usage", "--ignore needs --wide.", hint);
  if (wide && (variant ?? outputColumn) !== undefined) {
    throw new GroundsealError("usage", "--variant and --output do not go with --wide.", hint);
  }
}

/** Returns the line of each answer that was left out. */
async function takeRows(
  { dataset, wasCase, source, form, join, options }: Reading,
  intake: RunIntake,
): Promise<{ dropped: number[]; empty: number[] }> {
  const skipsEmpty = options.wide === true && !options.countEmpty;
  const tasks = casesById(dataset);
  const dropped: number[] = [];
  const empty: number[] = [];
  for await (const row of source.rows(options.onProgress)) {
    const caseId = join.caseIdOf(row);
    const task = tasks.get(caseId);
    const answers = form.answersIn(row, source, join.column);
    // Joined by place, a row has no id only if its whole environment was removed.
    if (!task && join.column !== undefined && !(await wasCase(caseId))) {
      const unknown = `${dataset.name} has no case ${quote(caseId)}`;
      source.reject(row.line, caseId === "" ? "this row names no case" : unknown);
      continue;
    }
    for (const answer of answers) {
      if (!task) dropped.push(row.line);
      else if (skipsEmpty && answer.output.trim() === "") empty.push(row.line);
      else await intake.take(task, answer, row.line);
    }
  }
  return { dropped, empty };
}
